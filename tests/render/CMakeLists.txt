meniscus_test(render SOURCES optics_test.cpp picture_test.cpp LINKS meniscus_render)
meniscus_kernels(render_tests boundary_queries.h)
