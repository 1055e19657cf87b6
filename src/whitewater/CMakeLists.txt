meniscus_layer(whitewater USES liquid SOURCES behaviour.cpp speck_pool.cpp)
meniscus_kernels(meniscus_whitewater birth_kernels.h motion_kernels.h pool_kernels.h)
