meniscus_test(post SOURCES passes_test.cpp LINKS meniscus_io meniscus_view)
