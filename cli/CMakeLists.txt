find_package(CLI11 REQUIRED)

locklab_folder(cli EXCLUDE "^(main|allocation)\\.cpp$")
target_link_libraries(locklab_cli PUBLIC locklab_real locklab_files PRIVATE CLI11::CLI11)
# Parsing runs once, so optimising CLI11 would only lengthen the build.
set_source_files_properties(parsing/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

add_executable(locklab main.cpp)
# Of a template's copies the linker keeps the first, and the engine's are the best optimised.
target_sources(locklab PRIVATE $<TARGET_OBJECTS:locklab_model> $<TARGET_OBJECTS:locklab_sim>)
# AddressSanitizer has an operator new of its own.
if(NOT LOCKLAB_SANITIZE)
  target_sources(locklab PRIVATE allocation.cpp)
endif()
target_link_libraries(locklab PRIVATE locklab_cli)
add_custom_command(TARGET locklab POST_BUILD COMMAND locklab manual > ${PROJECT_BINARY_DIR}/locklab.1
                   BYPRODUCTS ${PROJECT_BINARY_DIR}/locklab.1)
