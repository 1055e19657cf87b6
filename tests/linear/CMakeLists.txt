meniscus_test(linear SOURCES multigrid_test.cpp pcg_test.cpp LINKS meniscus_linear)
