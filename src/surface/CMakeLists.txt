meniscus_layer(surface USES liquid SOURCES reconstruction.cpp surface_field.cpp)
meniscus_kernels(meniscus_surface field_kernels.h reconstruction_kernels.h)
