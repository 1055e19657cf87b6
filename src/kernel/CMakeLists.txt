meniscus_layer(kernel USES core)
