meniscus_test(cli SOURCES cli_test.cpp LINKS nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE MENISCUS_PROGRAM="$<TARGET_FILE:meniscus_cli>")
add_dependencies(cli_tests meniscus_cli)
