meniscus_test(liquid SOURCES step_test.cpp transfer_test.cpp LINKS meniscus_liquid)
