meniscus_layer(render USES film whitewater SOURCES
  live_renderer.cpp ray_twins.cpp renderer.cpp
  accel/accelerator.cpp
  camera/guide_rays.cpp
  caustics/caustics.cpp caustics/photon_aiming.cpp
  integrators/ambience.cpp integrators/tracer.cpp
  lights/lasers.cpp lights/lights.cpp lights/panorama.cpp
  materials/surfaces.cpp
  spectrum/measured_optics.cpp spectrum/wavelengths.cpp)
meniscus_kernels(meniscus_render
  accel/box_kernels.h
  camera/camera_kernels.h camera/guide_kernels.h
  caustics/caustic_upkeep_kernels.h caustics/photon_kernels.h
  integrators/ambient_kernels.h integrators/resampling_kernels.h
  lights/beam_kernels.h
  scene/whitewater_kernels.h)
meniscus_shaders(meniscus_render
  accel/hit_shaders/brick.rchit accel/hit_shaders/brick.rint
  accel/hit_shaders/primitive.rahit accel/hit_shaders/primitive.rchit accel/hit_shaders/primitive.rint
  accel/hit_shaders/triangle.rchit)
