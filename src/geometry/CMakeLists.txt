meniscus_layer(geometry USES grid SOURCES
  free_body.cpp mesh_store.cpp shape_deformation.cpp shape_set.cpp surfels.cpp
  mesh/bvh.cpp mesh/deforming_mesh.cpp mesh/mesh_playback.cpp
  mesh/mesh_repair.cpp mesh/mesh_sdf.cpp mesh/mesh_shell.cpp mesh/mesh_topology.cpp
  mesh/shading_normals.cpp mesh/shape_mesh.cpp mesh/stored_sdf.cpp mesh/thin_parts.cpp mesh/winding_number.cpp)
meniscus_kernels(meniscus_geometry mesh/deforming_sdf_kernels.h)
