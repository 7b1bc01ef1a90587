find_package(rapidcheck REQUIRED)

locklab_folder(sim)
target_link_libraries(locklab_sim PUBLIC locklab_model PRIVATE rapidcheck Threads::Threads)
# g++ 12 misreads rapidcheck's Maybe once it is inlined.
set_source_files_properties(run/shrink.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# Its loops have a constant length, and only -O3 unrolls them.
set_source_files_properties(check/zone.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${LOCKLAB_SANITIZE}>>:-O3>)
