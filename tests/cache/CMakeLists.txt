meniscus_test(cache SOURCES format_test.cpp memory_test.cpp saved_state_test.cpp LINKS meniscus_cache)
