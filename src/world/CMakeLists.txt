meniscus_layer(world USES render rigid scene whitewater SOURCES instruments.cpp simulation.cpp setup.cpp snapshot.cpp studio.cpp world.cpp)
