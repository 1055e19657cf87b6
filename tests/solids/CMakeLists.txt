meniscus_test(solids SOURCES dry_test.cpp floating_test.cpp real_mesh_test.cpp vessel_test.cpp LINKS meniscus_io meniscus_view)
