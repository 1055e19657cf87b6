meniscus_test(solids SOURCES dry_test.cpp LINKS meniscus meniscus_rigid)
