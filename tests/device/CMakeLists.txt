meniscus_test(device SOURCES worker_pool_test.cpp device_test.cpp primitives_test.cpp LINKS meniscus_device TBB::tbb rapidcheck)
meniscus_kernels(device_tests test_kernels.h)
