meniscus_test(rigid SOURCES dry_test.cpp joint_test.cpp LINKS meniscus_io meniscus_view)
