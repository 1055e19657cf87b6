find_package(CLI11 REQUIRED)

add_executable(meniscus_cli main.cpp bench_measure.cpp bench_print.cpp console.cpp describe_commands.cpp
                            frame_folder.cpp interrupt.cpp progress.cpp run_command.cpp map_command.cpp map_run.cpp)
target_compile_definitions(meniscus_cli PRIVATE MENISCUS_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(meniscus_cli PRIVATE -O1)
target_link_libraries(meniscus_cli PRIVATE meniscus CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_target_properties(meniscus_cli PROPERTIES OUTPUT_NAME meniscus RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
