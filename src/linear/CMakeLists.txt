meniscus_layer(linear USES grid SOURCES
  multigrid.cpp pcg.cpp poisson.cpp)
meniscus_kernels(meniscus_linear
  multigrid_group_kernels.h multigrid_kernels.h pcg_scalars.h poisson_group_kernels.h poisson_kernels.h)
