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
