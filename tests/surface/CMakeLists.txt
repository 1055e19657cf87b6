meniscus_test(surface SOURCES field_test.cpp reconstruction_test.cpp LINKS meniscus_liquid meniscus_surface)
meniscus_kernels(surface_tests eigen_queries.h field_queries.h)
