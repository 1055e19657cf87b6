meniscus_test(render SOURCES beam_test.cpp caustics_test.cpp optics_test.cpp picture_test.cpp spectrum_test.cpp
              whitewater_test.cpp work_test.cpp
              LINKS meniscus_view ONE_RUN_A_DRIVER)
meniscus_kernels(render_tests boundary_queries.h)
