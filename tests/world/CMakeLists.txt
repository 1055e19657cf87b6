meniscus_test(world SOURCES source_test.cpp world_test.cpp LINKS meniscus_world)
