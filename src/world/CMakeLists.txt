meniscus_layer(world USES render rigid scene SOURCES instruments.cpp memory.cpp simulation.cpp setup.cpp snapshot.cpp studio.cpp world.cpp)
