meniscus_layer(render USES sea surface whitewater SOURCES
  ray_kernels_simd.cpp
  accel/accelerator.cpp accel/top_level_builder.cpp
  camera/aiming.cpp camera/gbuffer_pass.cpp
  caustics/caustics.cpp caustics/photon_aiming.cpp
  integrators/indirect_lighting.cpp integrators/integrator.cpp
  lights/lasers.cpp lights/lights.cpp lights/panorama.cpp lights/sun_shafts.cpp
  materials/mesh_materials.cpp materials/scene_materials.cpp
  scene/sea_view.cpp
  spectrum/measured_optics.cpp spectrum/wavelengths.cpp
  wavefront/path_scheduler.cpp)
meniscus_kernels(meniscus_render
  accel/box_kernels.h
  camera/gbuffer_kernels.h
  caustics/caustic_upkeep_kernels.h
  integrators/draft_kernels.h integrators/restir_kernels.h
  lights/beam_kernels.h lights/shaft_kernels.h
  scene/far_sea_kernels.h scene/whitewater_kernels.h
  wavefront/camera_stage_kernels.h wavefront/photon_stage_kernels.h wavefront/trace_kernels.h
  wavefront/walk_stage_kernels.h)
meniscus_shaders(meniscus_render
  accel/hit_shaders/brick.rchit accel/hit_shaders/brick.rint
  accel/hit_shaders/primitive.rahit accel/hit_shaders/primitive.rchit accel/hit_shaders/primitive.rint
  accel/hit_shaders/triangle.rchit)
