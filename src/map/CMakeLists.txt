find_package(glm REQUIRED)
pkg_check_modules(map_libraries REQUIRED IMPORTED_TARGET GLOBAL libcgraph libxml-2.0 pangocairo)

meniscus_layer(map USES pipes SOURCES
  read/demo.cpp read/dot.cpp read/dot_label.cpp read/dot_size.cpp read/graph_file.cpp
  read/node_link.cpp read/values.cpp
  layout/force.cpp layout/layered.cpp layout/layout.cpp layout/untangle.cpp
  paint/glass.cpp paint/labels.cpp paint/raster.cpp paint/svg.cpp paint/typesetter.cpp
  messages.cpp model.cpp shapes.cpp system_map.cpp)
target_link_libraries(meniscus_map PUBLIC glm::glm PRIVATE PkgConfig::map_libraries nlohmann_json::nlohmann_json)
