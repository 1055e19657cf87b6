meniscus_layer(scene USES base SOURCES camera_checks.cpp looks_checks.cpp presets.cpp validate.cpp value_checks.cpp)
