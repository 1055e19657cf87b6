// The ray kernels again, with short vectors: see kernel/ray_code.h.
#ifdef __x86_64__
#define MENISCUS_SHORT_VECTORS
#include "render/ambient_kernels.h"
#include "render/camera_kernels.h"
#include "render/guide_kernels.h"
#include "render/photon_kernels.h"
#endif
