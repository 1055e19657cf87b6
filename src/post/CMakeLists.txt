meniscus_layer(post USES liquid render SOURCES
  aovs.cpp atrous_denoiser.cpp motion_blur.cpp open_image_denoise.cpp post_process.cpp temporal.cpp)
meniscus_kernels(meniscus_post
  adaptive_kernels.h atrous_kernels.h demodulation_kernels.h motion_blur_kernels.h post_process_kernels.h
  reprojection_kernels.h shadow_catcher_kernels.h soft_light_kernels.h taa_kernels.h)

find_package(OpenImageDenoise 2 QUIET)
if(OpenImageDenoise_FOUND)
  message(STATUS "Found Open Image Denoise ${OpenImageDenoise_VERSION}")
  target_compile_definitions(meniscus_post PUBLIC MENISCUS_OPEN_IMAGE_DENOISE)
  target_link_libraries(meniscus_post PRIVATE OpenImageDenoise)
endif()
