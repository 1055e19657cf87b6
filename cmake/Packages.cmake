# What is installed beside the programs and libraries, and what CPack makes of it all.
set(CPACK_PACKAGE_NAME meniscus)
set(CPACK_STRIP_FILES ON)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(docs ${CMAKE_INSTALL_DATAROOTDIR}/doc/meniscus)
install(FILES LICENSE DESTINATION ${docs} RENAME copyright)

if(MENISCUS_LEAN)
  # Unlike a RUNPATH, the older RPATH also serves the libraries of libraries.
  target_link_options(meniscus_library PRIVATE LINKER:--disable-new-dtags)
  install(TARGETS meniscus_library
          RUNTIME_DEPENDENCIES PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|gcc_s|stdc\\+\\+)\\.so")
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME meniscus-lean)
  include(CPack)
  return()
endif()

install(DIRECTORY blender scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/meniscus PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION ${docs} COMPONENT Documentation)
install(DIRECTORY docs examples DESTINATION ${docs} COMPONENT Documentation)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Meniscus contributors")
set(CPACK_PACKAGE_DESCRIPTION "The program, the C++ library with its headers, and the Python module.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Linked libraries are found by dpkg-shlibdeps. These are run or opened by name.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ffmpeg, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, openmpi-bin, fonts-noto-core, fonts-wqy-microhei")
if(TARGET meniscus_python)
  get_directory_property(minor DIRECTORY python DEFINITION Python_VERSION_MINOR)
  math(EXPR next "${minor} + 1")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", python3 (>= 3.${minor}), python3 (<< 3.${next}), python3-numpy")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/debian/prerm)
endif()
include(CPack)
