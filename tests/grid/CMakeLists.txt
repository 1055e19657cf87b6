meniscus_test(grid SOURCES tiles_test.cpp LINKS meniscus_grid)
