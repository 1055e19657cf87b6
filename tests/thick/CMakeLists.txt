meniscus_test(thick SOURCES tension_test.cpp viscosity_test.cpp LINKS meniscus_view)
