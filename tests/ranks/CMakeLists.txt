meniscus_test(ranks SOURCES partition_test.cpp split_test.cpp LINKS meniscus_cache)
