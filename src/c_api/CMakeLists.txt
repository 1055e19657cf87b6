meniscus_layer(c_api HIDES sim SOURCES calls.cpp items.cpp queries.cpp worlds.cpp)
