add_library(meniscus_vulkan OBJECT
  command_stream.cpp gpu.cpp hierarchies.cpp instance.cpp launcher.cpp memory_pool.cpp pipeline_cache.cpp
  ray_pipelines.cpp ray_support.cpp recorder.cpp swapchain.cpp vulkan_device.cpp)
set_target_properties(meniscus_vulkan PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
meniscus_kernels(meniscus_vulkan primitive_kernels.h transfer_kernels.h)
meniscus_shaders(meniscus_vulkan nothing.rmiss)
target_include_directories(meniscus_vulkan PRIVATE $<TARGET_PROPERTY:meniscus_device,INCLUDE_DIRECTORIES>)
target_link_libraries(meniscus_vulkan PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(meniscus_device PRIVATE meniscus_vulkan)
