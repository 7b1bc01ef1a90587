pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)

locklab_folder(real)
target_link_libraries(locklab_real PUBLIC locklab_sim PRIVATE PkgConfig::hiredis Threads::Threads)
