meniscus_layer(render USES film whitewater SOURCES
  accelerator.cpp
  ambience.cpp
  caustics.cpp
  guide_rays.cpp
  lasers.cpp
  lights.cpp
  live_renderer.cpp
  measured_optics.cpp
  panorama.cpp
  photon_aiming.cpp
  ray_twins.cpp
  renderer.cpp
  surfaces.cpp
  tracer.cpp
  wavelengths.cpp)
meniscus_kernels(meniscus_render
  ambient_kernels.h
  beam_kernels.h
  box_kernels.h
  camera_kernels.h
  caustic_upkeep_kernels.h
  guide_kernels.h
  photon_kernels.h
  resampling_kernels.h
  whitewater_kernels.h)
meniscus_shaders(meniscus_render
  hit_shaders/brick.rchit hit_shaders/brick.rint
  hit_shaders/primitive.rahit hit_shaders/primitive.rchit hit_shaders/primitive.rint
  hit_shaders/triangle.rchit)
