find_package(embree REQUIRED)

meniscus_layer(geometry USES device SOURCES
  backing.cpp shape_set.cpp
  mesh/mesh_field.cpp mesh/mesh_repair.cpp mesh/mesh_shell.cpp mesh/mesh_topology.cpp mesh/shading_normals.cpp
  mesh/shape_mesh.cpp mesh/triangle_tree.cpp mesh/winding_number.cpp)
target_link_libraries(meniscus_geometry PRIVATE embree)
target_compile_definitions(meniscus_geometry PRIVATE MENISCUS_EMBREE_MAJOR=${embree_VERSION_MAJOR})
