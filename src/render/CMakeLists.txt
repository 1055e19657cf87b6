meniscus_layer(render USES surface whitewater SOURCES caustics.cpp renderer.cpp staging.cpp)
meniscus_kernels(meniscus_render camera_kernels.h film_kernels.h photon_kernels.h)
