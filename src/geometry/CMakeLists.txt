find_package(embree REQUIRED)

meniscus_layer(geometry USES grid SOURCES
  free_body.cpp shape_deformation.cpp shape_set.cpp surfels.cpp
  mesh/bvh.cpp mesh/deforming_mesh.cpp mesh/mesh_playback.cpp
  mesh/mesh_repair.cpp mesh/mesh_sdf.cpp mesh/mesh_shell.cpp mesh/mesh_topology.cpp
  mesh/shading_normals.cpp mesh/shape_mesh.cpp mesh/thin_parts.cpp mesh/winding_number.cpp)
meniscus_kernels(meniscus_geometry mesh/deforming_sdf_kernels.h)
target_link_libraries(meniscus_geometry PRIVATE embree)
target_compile_definitions(meniscus_geometry PRIVATE MENISCUS_EMBREE_MAJOR=${embree_VERSION_MAJOR})
