meniscus_test(device SOURCES device_test.cpp primitives_test.cpp LINKS meniscus_device rapidcheck)
meniscus_kernels(device_tests test_kernels.h)
