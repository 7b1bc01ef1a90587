locklab_folder(files)
target_link_libraries(locklab_files PUBLIC locklab_reports PRIVATE library::minizip)
