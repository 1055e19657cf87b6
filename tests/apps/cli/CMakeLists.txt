add_library(sync_watch MODULE sync_watch.cpp)
target_link_libraries(sync_watch PRIVATE ${CMAKE_DL_LIBS})

meniscus_test(cli SOURCES bake_test.cpp cli_test.cpp failure_test.cpp folder_test.cpp mesh_scene_test.cpp
  replay_test.cpp split_test.cpp tutorial_test.cpp LINKS fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE MENISCUS_PROGRAM="$<TARGET_FILE:meniscus_cli>"
                                             MENISCUS_SYNC_WATCH="$<TARGET_FILE:sync_watch>"
                                             MENISCUS_HAS_MPI=$<TARGET_EXISTS:meniscus_mpi>)
add_dependencies(cli_tests meniscus_cli sync_watch)
