meniscus_layer(sim USES liquid rigid scene surface whitewater SOURCES
  compiled_scene.cpp compiled_sea.cpp compiled_sources.cpp device_choice.cpp diagnostics.cpp far_buoyancy.cpp
  instruments.cpp memory.cpp mesh_summaries.cpp saved_state.cpp
  scene_warnings.cpp sea_layout.cpp simulation.cpp simulation_edits.cpp sleep.cpp snapshot.cpp tank_motion.cpp
  time_step.cpp world.cpp world_edits.cpp world_geometry.cpp world_queries.cpp world_state.cpp world_steering.cpp)
meniscus_kernels(meniscus_sim
  geometry_kernels.h ray_cast_kernels.h reach_kernels.h surface_sample_kernels.h)
