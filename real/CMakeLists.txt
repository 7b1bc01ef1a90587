pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
pkg_check_modules(sqlite3 REQUIRED IMPORTED_TARGET sqlite3)
find_library(ZOOKEEPER_LIBRARY zookeeper_mt REQUIRED)

# Servers and probed programs load these, and have no sanitizer's runtime, so they take none of the project's options.
add_library(preloaded_clock MODULE system/preloaded_clock.c system/derived_clocks.c)
file(GLOB preload_sources CONFIGURE_DEPENDS probe/preload/*.c)
add_library(preloaded_time MODULE ${preload_sources} system/derived_clocks.c)
# They define functions of libc, so the compiler must not put its own in their place.
set_target_properties(preloaded_clock preloaded_time PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE LINK_OPTIONS -s
                      COMPILE_OPTIONS "-O2;-Wall;-Wextra;-Werror;-fno-builtin;-fno-inline;-U_FORTIFY_SOURCE")

locklab_folder(real)
locklab_embed(locklab_real clock_library $<TARGET_FILE:preloaded_clock>)
locklab_embed(locklab_real time_library $<TARGET_FILE:preloaded_time>)
locklab_embed(locklab_real reaper_script system/reaper.sh)
target_link_libraries(locklab_real PUBLIC locklab_sim PRIVATE PkgConfig::hiredis PkgConfig::sqlite3 ${ZOOKEEPER_LIBRARY}
                      Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(locklab_real PRIVATE THREADED)  # ZooKeeper's header then declares its blocking calls
