meniscus_test(surface SOURCES field_test.cpp LINKS meniscus_surface)
meniscus_kernels(surface_tests field_queries.h)
