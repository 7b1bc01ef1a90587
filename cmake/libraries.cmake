# The libraries of the engine, as Debian has built them. libraries_for_browser.cmake defines the same targets.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(utf8cpp REQUIRED)
find_package(Boost REQUIRED)

add_library(headers INTERFACE)
# hiredis asks for it, and precompiled headers must agree with all that use them.
target_compile_definitions(headers INTERFACE _FILE_OFFSET_BITS=64)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
target_link_libraries(headers INTERFACE fmt::fmt nlohmann_json::nlohmann_json utf8cpp Boost::headers PkgConfig::xxhash
                      Threads::Threads)

foreach(package IN ITEMS lua5.4 lua5.1 libutf8proc minizip)
  string(REGEX REPLACE "^lib|\\." "" name ${package})
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET ${package})
  add_library(library::${name} ALIAS PkgConfig::${name})
endforeach()

# Lua 5.1 has the same symbols as 5.4, so only a shared library of its own may link it.
add_library(locklab_lua51 SHARED)
# The shared builds of cjson and bit do not say which Lua they call, and would get 5.4. So the part of each
# that calls Lua comes from its archive. The rest of cjson's archive cannot go into a shared library.
find_library(bitop_archive liblua5.1-bitop.a REQUIRED)
find_library(cjson_archive liblua5.1-cjson.a REQUIRED)
find_library(cjson_rest lua5.1-cjson REQUIRED)
add_custom_command(OUTPUT lua_cjson.o COMMAND ${CMAKE_AR} x ${cjson_archive} lua_cjson.o DEPENDS ${cjson_archive})
target_sources(locklab_lua51 PRIVATE lua_cjson.o)
target_link_libraries(locklab_lua51 PRIVATE library::lua51 fmt::fmt ${bitop_archive} ${cjson_rest})
