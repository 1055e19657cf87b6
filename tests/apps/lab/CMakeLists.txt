meniscus_test(scene_writer SOURCES scene_writer_test.cpp LINKS meniscus fmt::fmt)

if(TARGET meniscus_lab)
  find_package(X11 REQUIRED COMPONENTS Xtst)
  meniscus_test(lab SOURCES desktop.cpp pace_test.cpp window_test.cpp ${PROJECT_SOURCE_DIR}/apps/lab/pace.cpp
                    LINKS meniscus nlohmann_json::nlohmann_json X11::X11 X11::Xtst)
  target_include_directories(lab_tests PRIVATE ${PROJECT_SOURCE_DIR}/apps/lab)
  target_compile_definitions(lab_tests PRIVATE MENISCUS_PROGRAM="$<TARGET_FILE:meniscus_cli>")
  add_dependencies(lab_tests meniscus_cli)
endif()
