# locklab_embed(TARGET FUNCTION FILE...) compiles files into TARGET, so that the program needs nothing
# from the checkout. It defines `std::span<const EmbeddedFile> locklab::FUNCTION()`; the caller declares it.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(locklab_embed target function)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.embedded.cpp)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -Dfunction=${function} -Doutput=${output} "-Dfiles=${ARGN}"
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

set(rows "")
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME)
  file(SIZE ${file} size)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND rows "    {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${output} "#include \"model/support/embedded.hpp\"
namespace locklab {
std::span<const EmbeddedFile> ${function}() {
  static constexpr EmbeddedFile kFiles[] = {\n${rows}  };
  return kFiles;
}
}
")
