meniscus_layer(base SOURCES spelling.cpp)
target_link_libraries(meniscus_base PUBLIC fmt::fmt)
