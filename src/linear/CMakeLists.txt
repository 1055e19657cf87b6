meniscus_layer(linear USES grid SOURCES
  conjugate_gradient.cpp multigrid.cpp)
meniscus_kernels(meniscus_linear
  coarse_cycle_kernels.h conjugate_gradient_kernels.h multigrid_kernels.h)
