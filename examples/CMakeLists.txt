# A project of its own, for an installed Meniscus:  cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.22)
project(MeniscusExamples LANGUAGES CXX)

find_package(Meniscus 0.1 REQUIRED)

foreach(example pictures pipes plunge)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE Meniscus::meniscus)
endforeach()
