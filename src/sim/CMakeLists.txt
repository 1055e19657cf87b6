meniscus_layer(sim USES liquid rigid scene surface whitewater SOURCES
  compiled_scene.cpp compiled_sea.cpp compiled_sources.cpp device_choice.cpp diagnostics.cpp far_buoyancy.cpp
  instruments.cpp memory.cpp mesh_summaries.cpp saved_state.cpp
  scene_warnings.cpp sea_layout.cpp simulation.cpp snapshot.cpp surface_samples.cpp tank_motion.cpp
  time_step.cpp world.cpp world_state.cpp)
meniscus_kernels(meniscus_sim
  reach_kernels.h surface_sample_kernels.h)
