meniscus_layer(film USES surface SOURCES
  aiming.cpp
  ambient_filter.cpp
  darkroom.cpp
  history.cpp
  layers.cpp
  liquid_motion.cpp
  open_image_denoise.cpp)
meniscus_kernels(meniscus_film
  ambient_kernels.h
  darkroom_kernels.h
  drift_kernels.h
  history_kernels.h
  smoothing_kernels.h
  upscaling_kernels.h)

find_package(OpenImageDenoise 2 QUIET)
if(OpenImageDenoise_FOUND)
  message(STATUS "Found Open Image Denoise ${OpenImageDenoise_VERSION}")
  target_compile_definitions(meniscus_film PUBLIC MENISCUS_OPEN_IMAGE_DENOISE)
  target_link_libraries(meniscus_film PRIVATE OpenImageDenoise)
endif()
