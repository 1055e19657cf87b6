meniscus_test(device SOURCES worker_pool_test.cpp device_test.cpp primitives_test.cpp LINKS meniscus_device rapidcheck)
meniscus_kernels(device_tests test_kernels.h)

# The kernels with the most work. Those that cast rays at thin walls need the compiler of Mesa 25, and take long.
add_test(NAME device.TheHottestKernelsSpillNoRegisters COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-registers
  device/vulkan grid linear liquid/g2p liquid/g2pAndLocate liquid/p2gIntoTiles liquid/buildPressureWithPockets
  surface/fillAnisotropicNodes whitewater)
set_tests_properties(device.TheHottestKernelsSpillNoRegisters PROPERTIES
  ENVIRONMENT MENISCUS_BUILD=${PROJECT_BINARY_DIR} SKIP_RETURN_CODE 77)
