find_package(embree REQUIRED)

meniscus_layer(geometry USES device SOURCES
  free_body.cpp shape_set.cpp surfels.cpp
  mesh/bvh.cpp mesh/mesh_repair.cpp mesh/mesh_sdf.cpp mesh/mesh_shell.cpp mesh/mesh_topology.cpp
  mesh/shading_normals.cpp mesh/shape_mesh.cpp mesh/thin_parts.cpp mesh/winding_number.cpp)
target_link_libraries(meniscus_geometry PRIVATE embree)
target_compile_definitions(meniscus_geometry PRIVATE MENISCUS_EMBREE_MAJOR=${embree_VERSION_MAJOR})
