meniscus_layer(grid USES device
  SOURCES row_set.cpp tile_finder.cpp tile_selection.cpp tile_table.cpp tiles.cpp)

meniscus_kernels(meniscus_grid row_set_kernels.h row_field_kernels.h row_group_kernels.h tile_kernels.h)
