meniscus_test(cli SOURCES bake_test.cpp cli_test.cpp failure_test.cpp replay_test.cpp tutorial_test.cpp
  LINKS nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE MENISCUS_PROGRAM="$<TARGET_FILE:meniscus_cli>"
                                             MENISCUS_HAS_MPI=$<TARGET_EXISTS:meniscus_mpi>)
add_dependencies(cli_tests meniscus_cli)
