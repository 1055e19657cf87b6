# The lab is optional: without these libraries the program is built all the same.
pkg_check_modules(window IMPORTED_TARGET sdl2 imgui fontconfig)
if(NOT window_FOUND)
  return()
endif()

add_library(meniscus_lab MODULE
  bench.cpp controls.cpp display.cpp engine.cpp gui.cpp gui_paint.cpp lab.cpp map_tab.cpp orbit.cpp outlet.cpp pace.cpp
  play.cpp readouts.cpp set_up.cpp settings_panel.cpp state_file.cpp props.cpp water.cpp water_tab.cpp widgets.cpp)
target_link_libraries(meniscus_lab PRIVATE meniscus meniscus_platform PkgConfig::window fmt::fmt
                                           nlohmann_json::nlohmann_json)
target_link_options(meniscus_lab PRIVATE LINKER:--exclude-libs,ALL ${MENISCUS_NO_UNDEFINED})
# Only the painter is hot.
target_compile_options(meniscus_lab PRIVATE -O1)
set_source_files_properties(gui_paint.cpp PROPERTIES COMPILE_OPTIONS -O3)
set_target_properties(meniscus_lab PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} BUILD_WITH_INSTALL_RPATH ON)
add_dependencies(meniscus_cli meniscus_lab)
install(TARGETS meniscus_lab DESTINATION ${CMAKE_INSTALL_LIBDIR})
