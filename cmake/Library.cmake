# libmeniscus.so, which holds every layer, and what `find_package(Meniscus)` needs to find it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Programs, the library and its optional modules find each other wherever the installation is moved.
file(RELATIVE_PATH libraries_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/${libraries_from_programs})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Runtime)

set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
file(CONFIGURE OUTPUT library.cpp CONTENT "")  # A target needs a source, and the layers bring all the code.
add_library(meniscus_library SHARED ${PROJECT_BINARY_DIR}/library.cpp)
add_library(meniscus ALIAS meniscus_library)
add_library(Meniscus::meniscus ALIAS meniscus_library)
target_compile_features(meniscus_library PUBLIC cxx_std_20)
target_include_directories(meniscus_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)  # Clang leaves a sanitizer's own functions to the program.
  set(MENISCUS_NO_UNDEFINED LINKER:--no-undefined)
endif()
target_link_options(meniscus_library PRIVATE LINKER:--version-script=${exports},-Bsymbolic-functions ${MENISCUS_NO_UNDEFINED})
# Settings structs grow, so each minor version is another binary interface.
set_target_properties(meniscus_library PROPERTIES
  OUTPUT_NAME meniscus EXPORT_NAME meniscus SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  BUILD_WITH_INSTALL_RPATH ON LINK_DEPENDS ${exports})
# A change inside the library need not link its users again.
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Meniscus)
write_basic_package_version_file(MeniscusConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS meniscus_library EXPORT Meniscus LIBRARY NAMELINK_COMPONENT Development
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/meniscus TYPE INCLUDE COMPONENT Development)
install(EXPORT Meniscus NAMESPACE Meniscus:: FILE MeniscusConfig.cmake DESTINATION ${package_folder}
        COMPONENT Development)
install(FILES ${PROJECT_BINARY_DIR}/MeniscusConfigVersion.cmake DESTINATION ${package_folder} COMPONENT Development)
