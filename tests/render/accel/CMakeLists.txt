meniscus_test(rays SOURCES traversal_test.cpp picture_test.cpp LINKS meniscus_view)
meniscus_kernels(rays_tests ray_queries.h)
