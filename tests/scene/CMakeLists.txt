meniscus_test(scene SOURCES validate_test.cpp LINKS meniscus_scene)
