meniscus_layer(whitewater USES liquid SOURCES behaviour.cpp dot_index.cpp speck_pool.cpp)
meniscus_kernels(meniscus_whitewater birth_kernels.h dot_kernels.h motion_kernels.h pool_kernels.h)
