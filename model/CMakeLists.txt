pkg_check_modules(lua54 REQUIRED IMPORTED_TARGET lua5.4)

locklab_folder(model)
target_link_libraries(locklab_model PUBLIC fmt::fmt nlohmann_json::nlohmann_json PRIVATE PkgConfig::lua54)

find_package(utf8cpp REQUIRED)
target_link_libraries(locklab_model PRIVATE utf8cpp)

file(GLOB designs CONFIGURE_DEPENDS designs/*.lua)
locklab_embed(locklab_model design_files ${designs})

# In the order in which they are loaded.
locklab_embed(locklab_model runtime_files lua/threads.lua lua/library.lua lua/api.lua lua/requests.lua)
