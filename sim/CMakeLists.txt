locklab_folder(sim)
target_link_libraries(locklab_sim PUBLIC locklab_model)
# Its loops have a constant length, and only -O3 unrolls them.
set_source_files_properties(check/zone.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS $<$<NOT:$<BOOL:${LOCKLAB_SANITIZE}>>:-O3>)
