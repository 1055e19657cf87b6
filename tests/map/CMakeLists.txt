meniscus_test(map SOURCES glass_test.cpp graph_test.cpp state_test.cpp
  LINKS meniscus_map rapidcheck nlohmann_json::nlohmann_json PkgConfig::map_libraries)
target_compile_definitions(map_tests PRIVATE MENISCUS_PROGRAM="$<TARGET_FILE:meniscus_cli>")
add_dependencies(map_tests meniscus_cli)
