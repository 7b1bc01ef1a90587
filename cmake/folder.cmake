# Makes one static library, locklab_NAME, of every .cpp file in and below the current folder.
# EXCLUDE is a regular expression for the files that belong to some other target.
function(locklab_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  add_library(locklab_${name} STATIC ${sources})
  target_include_directories(locklab_${name} PUBLIC ${PROJECT_SOURCE_DIR})
endfunction()
