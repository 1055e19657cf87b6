meniscus_layer(scene USES base SOURCES validate.cpp value_checks.cpp)
