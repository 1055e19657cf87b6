meniscus_layer(view USES post sim SOURCES
  frame_pipeline.cpp framing.cpp offline_renderer.cpp overlay.cpp pictures.cpp realtime_renderer.cpp scene_motion.cpp
  screen.cpp)
meniscus_kernels(meniscus_view
  overlay_kernels.h screen_kernels.h)
