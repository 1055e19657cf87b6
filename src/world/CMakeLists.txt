meniscus_layer(world USES render rigid scene SOURCES
  device_choice.cpp
  framing.cpp
  instruments.cpp
  memory.cpp
  mesh_summaries.cpp
  overlay.cpp
  pictures.cpp
  scene_motion.cpp
  saved_state.cpp
  scene_warnings.cpp
  screen.cpp
  setup.cpp
  simulation.cpp
  snapshot.cpp
  studio.cpp
  surface_samples.cpp
  world.cpp)
meniscus_kernels(meniscus_world overlay_kernels.h reach_kernels.h screen_kernels.h surface_sample_kernels.h)
