if(TARGET meniscus_map)
  add_executable(pipes_bench pipes_bench.cpp)
  target_include_directories(pipes_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(pipes_bench PRIVATE meniscus_map)
endif()

add_executable(pool_caustics pool_caustics.cpp)
target_include_directories(pool_caustics PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(pool_caustics PRIVATE meniscus_view)

add_executable(machine_limits machine_limits.cpp)
target_include_directories(machine_limits PRIVATE .)
target_link_libraries(machine_limits PRIVATE meniscus_device)

add_executable(kernel_registers kernel_registers.cpp)
target_link_libraries(kernel_registers PRIVATE meniscus_device)

add_executable(game_bench game_bench.cpp)
target_include_directories(game_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(game_bench PRIVATE meniscus fmt::fmt)
