meniscus_test(world SOURCES economy_test.cpp control_test.cpp fill_test.cpp rest_test.cpp source_test.cpp world_test.cpp LINKS meniscus_world)
