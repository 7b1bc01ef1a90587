pkg_check_modules(lua54 REQUIRED IMPORTED_TARGET lua5.4)

locklab_folder(model EXCLUDE ^servers/redis/lua51/)
target_link_libraries(locklab_model PUBLIC fmt::fmt nlohmann_json::nlohmann_json PRIVATE PkgConfig::lua54)
target_compile_definitions(locklab_model PRIVATE LOCKLAB_VERSION="${PROJECT_VERSION}")

pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
target_link_libraries(locklab_model PUBLIC PkgConfig::xxhash)

find_package(utf8cpp REQUIRED)
target_link_libraries(locklab_model PRIVATE utf8cpp)

file(GLOB designs CONFIGURE_DEPENDS designs/*.lua)
locklab_embed(locklab_model design_files ${designs})

file(GLOB labs CONFIGURE_DEPENDS ../course/labs/*.json ../course/labs/*.lua)
locklab_embed(locklab_model lab_files ${labs})

# In the order in which they are loaded.
set(before_servers threads library api calls)
set(after_servers requests invariant open_numbers open_time open_patterns open_text open_library)
list(TRANSFORM before_servers REPLACE ".+" "lua/runtime/\\0.lua")
list(TRANSFORM after_servers REPLACE ".+" "lua/runtime/\\0.lua")
file(GLOB server_apis CONFIGURE_DEPENDS servers/*/api.lua)
locklab_embed(locklab_model runtime_files ${before_servers} ${server_apis} ${after_servers})

locklab_embed(locklab_model script_guard_files lua/runtime/open_patterns.lua servers/redis/lua51/open_library.lua)

# Lua 5.1 has the same symbols as 5.4, so only a shared library of its own may link it.
pkg_check_modules(lua51 REQUIRED IMPORTED_TARGET lua5.1)
add_library(locklab_lua51 SHARED)
locklab_sources(locklab_lua51 servers/redis/lua51)
target_include_directories(locklab_lua51 PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(locklab_lua51 PRIVATE PkgConfig::lua51 fmt::fmt)
target_link_libraries(locklab_model PRIVATE locklab_lua51)

# The shared builds of cjson and bit do not say which Lua they call, and would get 5.4. So the part of each
# that calls Lua comes from its archive. The rest of cjson's archive cannot go into a shared library.
find_library(bitop_archive liblua5.1-bitop.a REQUIRED)
find_library(cjson_archive liblua5.1-cjson.a REQUIRED)
find_library(cjson_rest lua5.1-cjson REQUIRED)
add_custom_command(OUTPUT lua_cjson.o COMMAND ${CMAKE_AR} x ${cjson_archive} lua_cjson.o DEPENDS ${cjson_archive})
target_sources(locklab_lua51 PRIVATE lua_cjson.o)
target_link_libraries(locklab_lua51 PRIVATE ${bitop_archive} ${cjson_rest})

find_package(Boost REQUIRED)  # SHA-1, by which Redis names a script
target_link_libraries(locklab_model PRIVATE Boost::headers)
