find_package(rapidcheck REQUIRED)

locklab_folder(sim)
target_link_libraries(locklab_sim PUBLIC locklab_model PRIVATE rapidcheck Threads::Threads)
