add_library(least_card MODULE least_card.cpp)
target_link_libraries(least_card PRIVATE ${CMAKE_DL_LIBS})
file(GENERATE OUTPUT least_card.json CONTENT
  [[{"file_format_version": "1.0.0", "ICD": {"api_version": "1.2.0", "library_path": "$<TARGET_FILE:least_card>"}}]])

meniscus_test(card SOURCES card_test.cpp LINKS meniscus nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(card_tests PRIVATE MENISCUS_PROGRAM="$<TARGET_FILE:meniscus_cli>"
                                              MENISCUS_CARD="${CMAKE_CURRENT_BINARY_DIR}/least_card.json")
add_dependencies(card_tests least_card meniscus_cli)
