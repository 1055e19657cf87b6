add_executable(pipes_bench pipes_bench.cpp)
target_include_directories(pipes_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(pipes_bench PRIVATE meniscus meniscus_pipes)
