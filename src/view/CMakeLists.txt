meniscus_layer(view USES render sim SOURCES
  framing.cpp overlay.cpp pictures.cpp scene_motion.cpp screen.cpp studio.cpp)
meniscus_kernels(meniscus_view
  overlay_kernels.h screen_kernels.h)
