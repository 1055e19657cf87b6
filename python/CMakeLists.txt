find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  find_package(pybind11 CONFIG QUIET)
endif()
if(NOT (Python_FOUND AND pybind11_FOUND))
  message(STATUS "No Python module: it needs Python's headers and pybind11")
  return()
endif()

set(MENISCUS_PYTHON_FOLDER lib/python3/dist-packages/meniscus CACHE STRING
    "Where the Python package is installed, from the prefix")

Python_add_library(meniscus_python MODULE WITH_SOABI src/live.cpp src/module.cpp src/pipes.cpp src/scene.cpp src/world.cpp)
target_compile_definitions(meniscus_python PRIVATE MENISCUS_VERSION="${PROJECT_VERSION}")
# The work is in the library, and pybind11 is slow to optimise.
target_compile_options(meniscus_python PRIVATE -O0 -fvisibility=hidden)
target_link_libraries(meniscus_python PRIVATE meniscus pybind11::headers)

# With PYTHONPATH at this folder of the build, the package works where it is.
set(package ${CMAKE_CURRENT_BINARY_DIR}/meniscus)
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS meniscus/*.py meniscus/*.pyi meniscus/py.typed)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

cmake_path(ABSOLUTE_PATH MENISCUS_PYTHON_FOLDER BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} NORMALIZE
           OUTPUT_VARIABLE installed)
file(RELATIVE_PATH libraries ${installed} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(meniscus_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/${libraries})
install(TARGETS meniscus_python DESTINATION ${MENISCUS_PYTHON_FOLDER} COMPONENT Python)
install(FILES ${files} DESTINATION ${MENISCUS_PYTHON_FOLDER} COMPONENT Python)
