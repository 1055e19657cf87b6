meniscus_layer(grid USES device SOURCES
  grid_layout.cpp row_set.cpp)
meniscus_kernels(meniscus_grid
  row_set_kernels.h)
