# The renderer uses this layer, and must see nothing of the solver through it.
meniscus_layer(surface USES geometry grid sea HIDES liquid SOURCES
  anisotropic_simd.cpp mesher.cpp reconstruction.cpp sea_displacement.cpp surface_field.cpp wetting.cpp)
meniscus_kernels(meniscus_surface
  anisotropic_kernels.h brick_kernels.h dye_kernels.h bulge_kernels.h ellipsoid_kernels.h field_kernels.h isotropic_kernels.h
  drop_kernels.h sea_kernels.h smoothing_kernels.h mesh_kernels.h thin_wall_kernels.h vertex_kernels.h wetting_kernels.h)
