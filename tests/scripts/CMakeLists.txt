meniscus_test(scripts SOURCES install_packages_test.cpp)
