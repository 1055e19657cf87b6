meniscus_layer(scene USES base SOURCES presets.cpp validate.cpp value_checks.cpp)
