meniscus_test(geometry SOURCES primitive_test.cpp mesh_test.cpp LINKS meniscus_geometry meniscus_io)
meniscus_kernels(geometry_tests shape_queries.h)
