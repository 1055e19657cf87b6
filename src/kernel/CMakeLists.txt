meniscus_layer(kernel USES base)
