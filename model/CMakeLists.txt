locklab_folder(model EXCLUDE ^servers/redis/lua51/)
target_link_libraries(locklab_model PUBLIC headers PRIVATE library::lua54 locklab_lua51)
target_compile_definitions(locklab_model PRIVATE LOCKLAB_VERSION="${PROJECT_VERSION}")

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
