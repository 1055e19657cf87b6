meniscus_test(whitewater SOURCES whitewater_test.cpp LINKS meniscus_view)
