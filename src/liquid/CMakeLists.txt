meniscus_layer(liquid USES geometry linear SOURCES
  saved_state.cpp solver.cpp
  boundary/cut_cells.cpp boundary/solids.cpp
  particles/binning_twin.cpp particles/particle_store.cpp
  pressure/projection.cpp
  probes/gauges.cpp
  sources/forces.cpp sources/nozzle.cpp sources/seeding.cpp sources/sources.cpp
  tension/tension.cpp
  transfer/brick_turns.cpp transfer/g2p_twin.cpp transfer/p2g_twin.cpp
  viscosity/viscosity.cpp)
meniscus_kernels(meniscus_liquid
  boundary/cut_cell_kernels.h boundary/solid_contact_kernels.h
  level_set/shore_kernels.h
  particles/binning_kernels.h
  pressure/body_coupling_kernels.h pressure/density_kernels.h pressure/pressure_kernels.h
  probes/gauge_kernels.h probes/speed_kernels.h
  sources/force_kernels.h sources/seeding_kernels.h sources/source_kernels.h
  tension/tension_kernels.h
  transfer/extrapolation_kernels.h transfer/g2p_kernels.h transfer/p2g_kernels.h transfer/tile_kernels.h
  viscosity/viscous_boundary_kernels.h viscosity/viscous_flow_kernels.h viscosity/viscous_solve_kernels.h)
