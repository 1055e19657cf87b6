add_library(meniscus_vulkan OBJECT
  command_stream.cpp gpu.cpp hierarchies.cpp instance.cpp launcher.cpp memory_pool.cpp pipeline_cache.cpp
  ray_pipelines.cpp ray_support.cpp recorder.cpp swapchain.cpp vulkan_device.cpp work_queue.cpp)
set_target_properties(meniscus_vulkan PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
meniscus_kernels(meniscus_vulkan primitive_kernels.h transfer_kernels.h)
meniscus_shaders(meniscus_vulkan nothing.rmiss)
target_include_directories(meniscus_vulkan PRIVATE $<TARGET_PROPERTY:meniscus_device,INCLUDE_DIRECTORIES>)
target_link_libraries(meniscus_vulkan PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(meniscus_device PRIVATE meniscus_vulkan)
target_sources(meniscus_core_static PRIVATE $<TARGET_OBJECTS:meniscus_vulkan>)

# volk's pointers have the names of Vulkan's functions, which a program that links us statically also calls.
find_file(VOLK_HEADER volk.h REQUIRED)
file(STRINGS ${VOLK_HEADER} names REGEX "^extern PFN_vk|^[A-Za-z_0-9]+ volk[A-Za-z]+\\(")
string(REGEX MATCHALL " (vk|volk)[A-Za-z0-9]+" names "${names}")
list(TRANSFORM names REPLACE " (.+)" "#define \\1 meniscus_\\1\n")
string(JOIN "" names ${names})
file(CONFIGURE OUTPUT generated/private_volk_names.h CONTENT "@names@" @ONLY)
target_include_directories(meniscus_device SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
