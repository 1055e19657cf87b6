# libmeniscus, which holds every layer; libmeniscus_core, shared and static; and what `find_package(Meniscus)` needs.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Programs, the library and its optional modules find each other wherever the installation is moved.
file(RELATIVE_PATH libraries_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/${libraries_from_programs})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Runtime)

file(CONFIGURE OUTPUT library.cpp CONTENT "")  # A target needs a source, and the layers bring all the code.
configure_file(${CMAKE_CURRENT_LIST_DIR}/exports.map.in exports.map @ONLY)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set(MENISCUS_NO_UNDEFINED LINKER:--no-undefined)  # Clang leaves a sanitizer's own functions to the program.
endif()

# meniscus_add_library(TARGET SHARED|STATIC NAME FILE) is Meniscus::NAME to its users.
function(meniscus_add_library target type name file)
  add_library(${target} ${type} ${PROJECT_BINARY_DIR}/library.cpp)
  add_library(Meniscus::${name} ALIAS ${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file} EXPORT_NAME ${name} BUILD_WITH_INSTALL_RPATH ON)
  if(type STREQUAL SHARED AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(exports ${PROJECT_BINARY_DIR}/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports},-Bsymbolic-functions ${MENISCUS_NO_UNDEFINED})
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  endif()
  install(TARGETS ${target} EXPORT Meniscus ARCHIVE COMPONENT Development
          LIBRARY COMPONENT ${ARGN} NAMELINK_COMPONENT Development INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

if(NOT MENISCUS_CORE_ONLY)
  meniscus_add_library(meniscus_library SHARED meniscus meniscus Runtime)
  add_library(meniscus ALIAS meniscus_library)
  # Settings structs grow, so for C++ each minor version is another binary interface.
  set_target_properties(meniscus_library PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
meniscus_add_library(meniscus_core_shared SHARED core meniscus_core Core)
set_target_properties(meniscus_core_shared PROPERTIES SOVERSION 1)  # MN_ABI_VERSION.
meniscus_add_library(meniscus_core_static STATIC core_static meniscus_core Core)
if(MSVC)  # The DLL's import library has the plain name.
  set_target_properties(meniscus_core_static PROPERTIES OUTPUT_NAME meniscus_core_static)
endif()
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})  # For a program in C.
list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
get_target_property(hwy_file hwy::hwy LOCATION)
get_target_property(fmt_file fmt::fmt LOCATION)
target_link_libraries(meniscus_core_static INTERFACE ${hwy_file} ${fmt_file} ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS}
                      ${runtime})
# A change inside the library need not link its users again.
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Meniscus)
write_basic_package_version_file(MeniscusConfigVersion.cmake COMPATIBILITY SameMajorVersion)

install(DIRECTORY include/meniscus TYPE INCLUDE COMPONENT Development)
install(EXPORT Meniscus NAMESPACE Meniscus:: FILE MeniscusConfig.cmake DESTINATION ${package_folder}
        COMPONENT Development)
install(FILES ${PROJECT_BINARY_DIR}/MeniscusConfigVersion.cmake DESTINATION ${package_folder} COMPONENT Development)
