meniscus_layer(sea USES geometry scene SOURCES jonswap.cpp sea_state.cpp stokes.cpp wave_set.cpp)
