find_package(embree REQUIRED)

meniscus_layer(geometry USES device
  SOURCES backing.cpp mesh_field.cpp mesh_repair.cpp mesh_shell.cpp mesh_topology.cpp shading_normals.cpp
          shape_mesh.cpp shape_set.cpp triangle_tree.cpp winding_number.cpp)
target_link_libraries(meniscus_geometry PRIVATE embree)
target_compile_definitions(meniscus_geometry PRIVATE MENISCUS_EMBREE_MAJOR=${embree_VERSION_MAJOR})
