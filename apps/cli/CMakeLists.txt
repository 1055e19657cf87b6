find_package(CLI11 REQUIRED)

add_executable(meniscus_cli main.cpp)
target_link_libraries(meniscus_cli PRIVATE meniscus CLI11::CLI11 fmt::fmt)
set_target_properties(meniscus_cli PROPERTIES OUTPUT_NAME meniscus RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
