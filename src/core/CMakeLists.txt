meniscus_layer(core SOURCES spelling.cpp)
target_link_libraries(meniscus_core PUBLIC fmt::fmt)
