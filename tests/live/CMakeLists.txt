meniscus_test(live SOURCES c_api_test.cpp edit_test.cpp frame_test.cpp query_test.cpp LINKS meniscus_c_api meniscus_sim)

add_executable(game ${PROJECT_SOURCE_DIR}/examples/game.c)
set_target_properties(game PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(game PRIVATE -pedantic)
target_link_libraries(game PRIVATE Meniscus::core_static m)
add_test(NAME live.GameExample COMMAND game 0.08)
