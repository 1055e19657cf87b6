meniscus_test(cache SOURCES saved_state_test.cpp LINKS meniscus_world)
