meniscus_layer(film USES surface SOURCES aiming.cpp)
meniscus_kernels(meniscus_film film_kernels.h)
