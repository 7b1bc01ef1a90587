# The targets of libraries.cmake, compiled to WebAssembly from the sources of the same Debian packages.
set(LOCKLAB_SOURCES ${PROJECT_BINARY_DIR}/sources CACHE PATH "Where ./dev playground has unpacked them")

add_compile_options(-fwasm-exceptions -sSUPPORT_LONGJMP=wasm $<$<COMPILE_LANGUAGE:CXX>:-fexperimental-library>)
add_link_options(-fwasm-exceptions -sSUPPORT_LONGJMP=wasm)

# The rest of /usr/include is for another machine.
set(links ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${links})
foreach(name IN ITEMS boost fmt nlohmann utf8cpp xxhash.h lua5.1/lua-bitop.h lua5.1/lua-cjson.h)
  get_filename_component(link ${name} NAME)
  file(CREATE_LINK /usr/include/${name} ${links}/${link} SYMBOLIC)
endforeach()
# Debian's Luas include these for their search paths, which the engine never uses.
foreach(lua IN ITEMS lua5.1 lua5.4)
  file(CONFIGURE OUTPUT ${links}/${lua}-deb-multiarch.h CONTENT "#define DEB_HOST_MULTIARCH \"\"\n")
endforeach()
add_library(headers INTERFACE)
target_include_directories(headers SYSTEM INTERFACE ${links} ${links}/utf8cpp)
target_compile_definitions(headers INTERFACE FMT_HEADER_ONLY FMT_CONSTEVAL= XXH_INLINE_ALL)

# library_from_source(NAME FOLDER FILE...) defines library::NAME.
function(library_from_source name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ REGEX "^[^/]")
  add_library(${name} STATIC ${ARGN})
  add_library(library::${name} ALIAS ${name})
  target_include_directories(${name} SYSTEM PUBLIC ${folder} ${links})
  target_compile_options(${name} PRIVATE -w)
endfunction()

# lua_files(VARIABLE FOLDER) lists those of the library, without its two programs.
function(lua_files variable folder)
  file(GLOB files ${folder}/l*.c)
  list(FILTER files EXCLUDE REGEX "/luac?\\.c$")
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

lua_files(files ${LOCKLAB_SOURCES}/lua5.4/src)
library_from_source(lua54 ${LOCKLAB_SOURCES}/lua5.4/src ${files})
target_compile_definitions(lua54 PRIVATE LUA_COMPAT_5_3 LUA_USE_JUMPTABLE=0)

# Lua 5.1 counts in `long` and `ptrdiff_t`, which have 64 bits in Redis and 32 here: too few for a time in ms.
set(lua51 ${PROJECT_BINARY_DIR}/lua5.1)
file(GLOB originals ${LOCKLAB_SOURCES}/lua5.1/src/*.[ch] ${LOCKLAB_SOURCES}/lua5.1/etc/lua.hpp)
set(renames "")
foreach(original IN LISTS originals)
  get_filename_component(name ${original} NAME)
  file(READ ${original} text)
  string(REGEX REPLACE "(define LUA_INTEGER[ \t]+)ptrdiff_t" "\\1long long" text "${text}")
  string(REPLACE "unsigned long n;" "unsigned long long n;" text "${text}")
  string(REPLACE "strtoul(" "strtoull(" text "${text}")
  string(REPLACE "ptrdiff_t posrelat (ptrdiff_t" "lua_Integer posrelat (lua_Integer" text "${text}")
  string(REGEX REPLACE "ptrdiff_t ([a-z]+ = posrelat)" "lua_Integer \\1" text "${text}")
  file(WRITE ${lua51}/next "${text}")
  file(COPY_FILE ${lua51}/next ${lua51}/${name} ONLY_IF_DIFFERENT)
  # It has the same symbols as 5.4, so each gets a prefix.
  string(REGEX MATCHALL "\n(LUA_API|LUALIB_API|LUAI_FUNC|LUAI_DATA|const char lua_)[^[;\n]*" declarations "${text}")
  foreach(declaration IN LISTS declarations)
    if(declaration MATCHES "[ *(](lua[A-Za-z]*_[a-z][A-Za-z0-9_]*)")
      string(APPEND renames "#define ${CMAKE_MATCH_1} redis_${CMAKE_MATCH_1}\n")
    endif()
  endforeach()
endforeach()
file(CONFIGURE OUTPUT ${lua51}/renames.h CONTENT "${renames}")
lua_files(files ${lua51})
library_from_source(lua51 ${lua51} ${files} ${LOCKLAB_SOURCES}/lua-bitop/bit.c ${LOCKLAB_SOURCES}/lua-cjson/lua_cjson.c
                    ${LOCKLAB_SOURCES}/lua-cjson/fpconv.c ${LOCKLAB_SOURCES}/lua-cjson/strbuf.c)
target_compile_definitions(lua51 PUBLIC LUA_USELONGLONG)
target_compile_options(lua51 PUBLIC "SHELL:-include ${lua51}/renames.h")
add_library(locklab_lua51 STATIC)
target_link_libraries(locklab_lua51 PRIVATE library::lua51 headers)

library_from_source(utf8proc ${LOCKLAB_SOURCES}/utf8proc utf8proc.c)

library_from_source(minizip ${LOCKLAB_SOURCES}/zlib adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c
                    contrib/minizip/ioapi.c contrib/minizip/unzip.c)
target_include_directories(minizip SYSTEM PUBLIC ${LOCKLAB_SOURCES}/zlib/contrib/minizip)
target_compile_definitions(minizip PUBLIC IOAPI_NO_64)
