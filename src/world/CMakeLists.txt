meniscus_layer(world USES render rigid scene SOURCES
  framing.cpp
  instruments.cpp
  memory.cpp
  pictures.cpp
  scene_motion.cpp
  saved_state.cpp
  setup.cpp
  simulation.cpp
  snapshot.cpp
  studio.cpp
  world.cpp)
