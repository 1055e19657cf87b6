meniscus_layer(scene USES core SOURCES
  body_checks.cpp camera_checks.cpp looks_checks.cpp mesh_origin.cpp moved_scene.cpp picture_times.cpp presets.cpp
  sea_checks.cpp shape_checks.cpp source_checks.cpp validate.cpp value_checks.cpp)
