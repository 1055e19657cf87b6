meniscus_layer(world USES render rigid scene SOURCES
  instruments.cpp
  memory.cpp
  pictures.cpp
  setup.cpp
  simulation.cpp
  snapshot.cpp
  studio.cpp
  world.cpp)
