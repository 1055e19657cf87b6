# The renderer uses this layer, and must see nothing of the solver through it.
meniscus_layer(whitewater USES geometry grid sea HIDES liquid SOURCES
  behaviour.cpp diffuse_pool.cpp splatting.cpp split_pool.cpp)
meniscus_kernels(meniscus_whitewater
  birth_kernels.h motion_kernels.h pool_kernels.h splat_kernels.h)
