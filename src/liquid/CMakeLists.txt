meniscus_layer(liquid USES geometry linear sea SOURCES
  balance.cpp saved_state.cpp solver.cpp solver_to_grid.cpp solver_to_particles.cpp tile_choice.cpp
  adaptive/resampler.cpp
  air/labelling.cpp air/pocket_system.cpp air/sealed_rooms.cpp air/shared_components.cpp air/trapped_air.cpp
  boundary/colliders.cpp boundary/cut_cells.cpp boundary/shape_bins.cpp boundary/sweep_simd.cpp
  boundary/displacement.cpp boundary/wrench_sums.cpp
  friction/wall_friction.cpp
  particles/attribute_simd.cpp particles/attribute_table.cpp particles/binning_simd.cpp particles/particle_store.cpp
  particles/cell_lists.cpp particles/ghost_particles.cpp particles/migration.cpp particles/split_particles.cpp
  pressure/body_coupling.cpp pressure/projection.cpp pressure/shared_surfels.cpp
  probes/probes.cpp
  sea/sea_boundary.cpp
  sources/added_liquid.cpp sources/compiled_emitter.cpp sources/forces.cpp sources/seeding.cpp sources/sources.cpp
  tension/tension.cpp
  thin_walls/thin_transfer.cpp
  transfer/coloured_scatter.cpp transfer/g2p_avx512.cpp transfer/g2p_simd.cpp transfer/p2g_avx512.cpp transfer/p2g_simd.cpp
  viscosity/viscosity.cpp viscosity/viscous_coupling.cpp)
meniscus_kernels(meniscus_liquid
  adaptive/depth_kernels.h adaptive/merged_seed_kernels.h adaptive/resampling_kernels.h
  air/labelling_group_kernels.h air/labelling_kernels.h air/pocket_equation_kernels.h air/pocket_group_kernels.h
  air/pocket_kernels.h air/release_kernels.h
  air/room_kernels.h air/sky_kernels.h air/wall_cell_kernels.h
  boundary/collision_kernels.h boundary/cut_cell_kernels.h boundary/edit_kernels.h boundary/sweep_kernels.h
  boundary/wrench_group_kernels.h boundary/wrench_kernels.h
  friction/impulse_kernels.h friction/wall_law_kernels.h
  level_set/boundary_fraction_kernels.h
  particles/active_row_kernels.h particles/attribute_kernels.h particles/binning_kernels.h particles/mixing_kernels.h
  particles/cell_list_kernels.h particles/ghost_kernels.h particles/migration_kernels.h
  pressure/body_coupling_kernels.h pressure/density_kernels.h pressure/pressure_kernels.h
  pressure/body_group_kernels.h pressure/fused_kernels.h pressure/surfel_load_kernels.h
  probes/cell_sample_kernels.h probes/probe_kernels.h
  sea/inflow_kernels.h sea/side_density_kernels.h sea/side_kernels.h sea/zone_kernels.h
  sources/force_kernels.h sources/frame_kernels.h sources/seeding_kernels.h sources/source_kernels.h
  tension/sheet_kernels.h tension/tension_kernels.h
  thin_walls/link_kernels.h thin_walls/slip_kernels.h thin_walls/thin_density_kernels.h
  thin_walls/thin_g2p_kernels.h thin_walls/thin_p2g_kernels.h
  transfer/extrapolation_kernels.h transfer/g2p_fused_kernels.h transfer/g2p_kernels.h
  transfer/p2g_kernels.h transfer/p2g_tile_kernels.h
  viscosity/particle_viscosity_kernels.h viscosity/stray_kernels.h viscosity/viscous_body_kernels.h
  viscosity/viscous_boundary_kernels.h viscosity/viscous_flow_kernels.h viscosity/viscous_solve_kernels.h)
