# `cmake --install`, and the packages of CPack. The program embeds its designs, labs and pages.
include(GNUInstallDirs)

set_target_properties(locklab PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/locklab")
install(TARGETS locklab)
install(TARGETS locklab_lua51 LIBRARY DESTINATION lib/locklab)
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
# Students' machines get the labs without their solutions.
install(DIRECTORY docs course DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS PATTERN solutions EXCLUDE)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The locklab maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "lab for the correctness of distributed locks")
set(CPACK_PACKAGE_DESCRIPTION "It finds the schedule that breaks a lock, proves it on real Redis and draws it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS redis-tools)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "zookeeper, sqlite3")
include(CPack)
