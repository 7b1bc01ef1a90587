add_library(locklab_playground STATIC)
locklab_sources(locklab_playground engine)
target_link_libraries(locklab_playground PUBLIC locklab_files)
if(NOT EMSCRIPTEN)
  # It is here for the linter.
  set_target_properties(locklab_playground PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

add_executable(engine $<TARGET_OBJECTS:locklab_playground>)
set_target_properties(engine PROPERTIES SUFFIX .mjs LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/engine/imports.js)
target_link_libraries(engine PRIVATE locklab_files)
# -O2 would call wasm-opt, and the one that comes with conda-forge's Emscripten is too old for it.
target_link_options(engine PRIVATE -O1 -g0 -sASSERTIONS=0 -sEVAL_CTORS=0 --no-entry -sENVIRONMENT=web,worker
                    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=8MB -sDYNAMIC_EXECUTION=0
                    -sEXPORTED_FUNCTIONS=_locklab_answer -sEXPORTED_RUNTIME_METHODS=FS
                    -sINCOMING_MODULE_JS_API=instantiateWasm,printErr
                    --js-library=${CMAKE_CURRENT_SOURCE_DIR}/engine/imports.js)

file(GLOB page_sources CONFIGURE_DEPENDS page/* bundle/* ../course/labs/*.md)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/locklab.html
  COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/bundle/bundle.js ${PROJECT_BINARY_DIR} ${LOCKLAB_SOURCES} ${EMSCRIPTEN_ROOT_PATH}
  DEPENDS engine ${page_sources} ../docs/lua-api.md ../docs/lua-api.zh.md ../docs/redis.md ../docs/grading.md
          ../share/lua/locklab.lua ../package-lock.json
  VERBATIM)
add_custom_target(playground ALL DEPENDS ${PROJECT_BINARY_DIR}/locklab.html)
