meniscus_layer(grid USES device
  SOURCES bisection.cpp borders.cpp exchange.cpp halo.cpp row_set.cpp split_tiles.cpp
          tile_finder.cpp tile_selection.cpp tile_table.cpp tiles.cpp)

meniscus_kernels(meniscus_grid exchange_kernels.h row_set_kernels.h row_field_kernels.h row_group_kernels.h tile_kernels.h)
