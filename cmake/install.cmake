# `cmake --install`, and the packages of CPack. The program embeds its designs, labs and pages.
include(GNUInstallDirs)

# Every library but the C and C++ runtimes comes along, since their versions differ between distributions.
# The old kind of search path, unlike RUNPATH, also serves the libraries of libraries.
set_target_properties(locklab PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/locklab")
target_link_options(locklab PRIVATE LINKER:--disable-new-dtags)
install(TARGETS locklab RUNTIME_DEPENDENCY_SET libraries)
install(TARGETS locklab_lua51 RUNTIME_DEPENDENCY_SET libraries LIBRARY DESTINATION lib/locklab)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/locklab
        PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|asan|ubsan)\\.so")
foreach(package libfmt9 libhiredis0.14 liblua5.1-0 liblua5.4-0 libminizip1 libsqlite3-0 libutf8proc2 libxxhash0
                libzookeeper-mt2 lua-bitop lua-cjson zlib1g)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package} OPTIONAL)
endforeach()
install(FILES ${PROJECT_BINARY_DIR}/locklab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES share/completion/locklab.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME locklab)
install(FILES share/completion/locklab.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _locklab)
install(FILES share/completion/locklab.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(DIRECTORY share/lua DESTINATION ${CMAKE_INSTALL_DATADIR}/locklab)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES build-playground/locklab.html DESTINATION ${CMAKE_INSTALL_DATADIR}/locklab OPTIONAL)
install(FILES tests/oracle/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/tests/oracle)
# Students' machines get the labs without their solutions.
install(DIRECTORY docs course examples DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS PATTERN solutions EXCLUDE)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The locklab maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "lab for the correctness of distributed locks")
set(CPACK_PACKAGE_DESCRIPTION "It finds the schedule that breaks a lock, proves it on real Redis and draws it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.35), libstdc++6 (>= 12), libgcc-s1, redis-tools")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "zookeeper, sqlite3")
include(CPack)
