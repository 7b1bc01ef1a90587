locklab_folder(reports)
target_link_libraries(locklab_reports PUBLIC locklab_sim PRIVATE library::utf8proc)

file(GLOB web_files CONFIGURE_DEPENDS web/*.html web/*.css web/*.js)
locklab_embed(locklab_reports web_files ${web_files})
locklab_embed(locklab_reports script_tools script/tools.sh)
