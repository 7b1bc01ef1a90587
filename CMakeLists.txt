cmake_minimum_required(VERSION 3.25)
project(locklab VERSION 0.1.0 LANGUAGES C CXX)

option(LOCKLAB_TESTS "Build the tests and benchmarks" ON)
option(LOCKLAB_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(LOCKLAB_UNITY "Compile the files of each directory as one unit" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)
# g++ takes the .cpp files of a unit for headers, which many units might include.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
if(LOCKLAB_SANITIZE)
  # Sanitizers make g++ see uninitialized values that are not there.
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -Wno-maybe-uninitialized)
  # These guard every use of a pointer, which is slow to compile, and AddressSanitizer sees what comes of a bad one.
  add_compile_options(-fno-sanitize=null,alignment,vptr,object-size,pointer-overflow)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

include(cmake/folder.cmake)
include(cmake/embed.cmake)

add_subdirectory(model)
add_subdirectory(sim)
# The time goes in the engine above, and the rest compiles in two thirds of the time this way.
add_compile_options(-O1)
add_subdirectory(real)
add_subdirectory(reports)
add_subdirectory(cli)
include(cmake/install.cmake)

if(LOCKLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
