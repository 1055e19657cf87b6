meniscus_layer(render USES film whitewater SOURCES
  caustics.cpp
  guide_rays.cpp
  live_renderer.cpp
  renderer.cpp
  staging.cpp
  tracer.cpp)
meniscus_kernels(meniscus_render
  camera_kernels.h
  guide_kernels.h
  photon_kernels.h)
