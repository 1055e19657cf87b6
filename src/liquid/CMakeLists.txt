meniscus_layer(liquid USES geometry
  SOURCES conjugate_gradient.cpp multigrid.cpp projection.cpp
          tension.cpp viscosity.cpp
          cut_cells.cpp solids.cpp
          forces.cpp nozzle.cpp saved_state.cpp seeding.cpp sources.cpp
          gauges.cpp grid_layout.cpp particle_store.cpp row_set.cpp solver.cpp
          binning_twin.cpp brick_turns.cpp to_grid_twin.cpp to_particles_twin.cpp)
meniscus_kernels(meniscus_liquid
  coarse_cycle_kernels.h conjugate_gradient_kernels.h density_kernels.h multigrid_kernels.h pressure_kernels.h
  tension_kernels.h viscous_boundary_kernels.h viscous_flow_kernels.h viscous_solve_kernels.h
  body_coupling_kernels.h cut_cell_kernels.h shore_kernels.h solid_contact_kernels.h
  force_kernels.h seeding_kernels.h source_kernels.h
  binning_kernels.h extrapolation_kernels.h gauge_kernels.h row_set_kernels.h speed_kernels.h
  tile_kernels.h to_grid_kernels.h to_particles_kernels.h)
