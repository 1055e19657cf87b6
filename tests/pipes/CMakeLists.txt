meniscus_test(pipes SOURCES pipes_test.cpp LINKS meniscus_pipes rapidcheck hwy::hwy)
