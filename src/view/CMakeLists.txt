meniscus_layer(view USES post sim SOURCES
  camera_rig.cpp frame_pipeline.cpp frame_timer.cpp offline_renderer.cpp overlay.cpp pictures.cpp
  realtime_renderer.cpp render_scene.cpp scene_motion.cpp screen.cpp)
meniscus_kernels(meniscus_view
  depth_kernels.h overlay_kernels.h screen_kernels.h)
