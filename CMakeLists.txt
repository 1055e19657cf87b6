cmake_minimum_required(VERSION 3.22)
project(Meniscus VERSION 0.1.0 LANGUAGES C CXX)

option(MENISCUS_TESTS "Build the tests" OFF)
option(MENISCUS_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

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
include(cmake/Layers.cmake)
include(cmake/Kernels.cmake)

# The whole library, as its users see it: the public headers and every layer's code.
add_library(meniscus INTERFACE)
add_library(Meniscus::meniscus ALIAS meniscus)
target_include_directories(meniscus INTERFACE include)

# Each layer may use only those before it.
foreach(layer base scene kernel device geometry liquid surface whitewater rigid film render pipes map world io
              cache export)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${layer}/CMakeLists.txt)
    add_subdirectory(src/${layer})
  endif()
endforeach()
add_subdirectory(apps/cli)

if(MENISCUS_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
