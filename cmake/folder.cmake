# Compiles once the libraries' headers that nearly every unit has, and any others that are named, with the options
# that the directory has now. locklab_sources() then uses them, until it is called again.
function(locklab_precompile name)
  file(CONFIGURE OUTPUT ${name}.precompiled.cpp CONTENT "")
  add_library(${name}_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.precompiled.cpp)
  target_link_libraries(${name}_headers PRIVATE headers)
  target_precompile_headers(${name}_headers PRIVATE <algorithm> <chrono> <filesystem> <functional> <map> <ranges> <set>
                            <variant> <fmt/format.h> <nlohmann/json.hpp> ${ARGN})
  set(locklab_precompiled ${name}_headers PARENT_SCOPE)
endfunction()

# Adds to TARGET every .cpp file in and below FOLDER, except those that match the regular expression EXCLUDE.
#
# The files of one directory are compiled, and linted, as one unit, because most of the time goes in the
# headers that they share. So a name in an anonymous namespace must be unique in its directory. A file with
# compile options of its own stays apart.
function(locklab_sources target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "EXCLUDE" "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${LOCKLAB_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(reused ${target} PRECOMPILE_HEADERS_REUSE_FROM)
  if(locklab_precompiled AND NOT reused)
    target_precompile_headers(${target} REUSE_FROM ${locklab_precompiled})
  endif()
  foreach(source IN LISTS sources)
    get_filename_component(directory ${CMAKE_CURRENT_SOURCE_DIR}/${source} DIRECTORY)
    file(RELATIVE_PATH directory ${PROJECT_SOURCE_DIR} ${directory})
    string(MAKE_C_IDENTIFIER ${directory} unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()

# Makes one static library, locklab_NAME, of the current folder. It takes EXCLUDE too.
function(locklab_folder name)
  add_library(locklab_${name} STATIC)
  locklab_sources(locklab_${name} . ${ARGN})
  target_include_directories(locklab_${name} PUBLIC ${PROJECT_SOURCE_DIR})
endfunction()
