meniscus_test(linear SOURCES pcg_test.cpp LINKS meniscus_linear)
