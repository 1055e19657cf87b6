meniscus_layer(render USES film whitewater SOURCES
  accelerator.cpp
  caustics.cpp
  guide_rays.cpp
  live_renderer.cpp
  renderer.cpp
  staging.cpp
  tracer.cpp)
meniscus_kernels(meniscus_render
  box_kernels.h
  camera_kernels.h
  guide_kernels.h
  photon_kernels.h)
meniscus_shaders(meniscus_render
  hit_shaders/brick.rchit hit_shaders/brick.rint
  hit_shaders/primitive.rahit hit_shaders/primitive.rchit hit_shaders/primitive.rint
  hit_shaders/triangle.rchit)
