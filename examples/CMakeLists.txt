# A project of its own, for an installed Meniscus:  cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.22)
project(MeniscusExamples LANGUAGES C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)

find_package(Meniscus 0.1 REQUIRED)

add_executable(game game.c)
target_link_libraries(game PRIVATE Meniscus::core $<$<PLATFORM_ID:Linux>:m>)

find_package(Vulkan 1.2)
if(TARGET Vulkan::Vulkan AND TARGET Vulkan::glslc)
  add_subdirectory(vulkan)
endif()

if(NOT TARGET Meniscus::meniscus)  # Only the core was installed.
  return()
endif()
foreach(example pictures pipes plunge)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE Meniscus::meniscus)
endforeach()
