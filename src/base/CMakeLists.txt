meniscus_layer(base)
target_link_libraries(meniscus_base INTERFACE fmt::fmt)
