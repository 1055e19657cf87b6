cmake_minimum_required(VERSION 3.22)
project(Meniscus VERSION 0.1.0 DESCRIPTION "Liquid simulator and ray tracer" LANGUAGES C CXX)

option(MENISCUS_TESTS "Build the tests" OFF)
option(MENISCUS_FUZZ "Link the fuzz targets with libFuzzer, which needs Clang" OFF)
option(MENISCUS_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)
option(MENISCUS_LEAN "Leave out the map, the lab, Python, MPI and OpenVDB, and install the libraries it needs" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # The layers go into shared libraries too.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno -fno-semantic-interposition
                    $<$<BOOL:${MENISCUS_WARNINGS_AS_ERRORS}>:-Werror>)

find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
include(cmake/Library.cmake)
include(cmake/Layers.cmake)
include(cmake/Kernels.cmake)

# Each layer may use only those before it.
set(layers core platform kernel device grid linear geometry scene sea liquid surface whitewater rigid pipes map sim
           render post view io)
if(MENISCUS_LEAN)
  list(REMOVE_ITEM layers map)
endif()
foreach(layer IN LISTS layers)
  add_subdirectory(src/${layer})
endforeach()
add_subdirectory(apps/cli)
if(NOT MENISCUS_LEAN)
  add_subdirectory(python)
endif()
include(cmake/Packages.cmake)

if(MENISCUS_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
if(MENISCUS_FUZZ OR (MENISCUS_TESTS AND NOT MENISCUS_LEAN))
  add_subdirectory(fuzz)
endif()
