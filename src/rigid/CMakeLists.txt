# Double precision, because a wall is a box far larger than the gaps that matter.
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet-float64)

meniscus_layer(rigid USES geometry scene SOURCES
  bodies.cpp body_edits.cpp collision_shapes.cpp collisions.cpp convex_parts.cpp hosted_bodies.cpp joint_constraints.cpp
  joints.cpp mass_properties.cpp saved_bodies.cpp)
target_link_libraries(meniscus_rigid PRIVATE PkgConfig::bullet)
target_link_libraries(meniscus_core_static INTERFACE ${bullet_LINK_LIBRARIES})
