meniscus_layer(world USES render scene SOURCES setup.cpp snapshot.cpp studio.cpp world.cpp)
