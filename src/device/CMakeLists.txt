meniscus_layer(device USES kernel
  SOURCES open_device.cpp cpu/cpu_device.cpp cpu/parallel.cpp cpu/primitives.cpp)
target_link_libraries(meniscus_device PUBLIC hwy::hwy PRIVATE TBB::tbb)
