meniscus_layer(liquid USES geometry
  SOURCES conjugate_gradient.cpp cut_cells.cpp gauges.cpp grid_layout.cpp multigrid.cpp particle_store.cpp
          row_set.cpp seeding.cpp solver.cpp to_grid_twin.cpp to_particles_twin.cpp)
meniscus_kernels(meniscus_liquid
  binning_kernels.h conjugate_gradient_kernels.h cut_cell_kernels.h extrapolation_kernels.h gauge_kernels.h
  multigrid_kernels.h pressure_kernels.h row_set_kernels.h seeding_kernels.h solid_contact_kernels.h
  to_grid_kernels.h to_particles_kernels.h)
