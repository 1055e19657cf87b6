// The ray kernels again, with short vectors: see kernel/ray_code.h.
#include "kernel/ray_target.h"

#ifdef MENISCUS_RAY_TARGET
// Highway then compiles for that target alone, whatever the rest of the program is built for.
#define HWY_BASELINE_TARGETS MENISCUS_RAY_TARGET
#define HWY_COMPILE_ONLY_STATIC
#define MENISCUS_SHORT_VECTORS

// A call spills every vector register, so here the copies pay: paths take 10 to 15 % less time.
#include "kernel/out_of_line.h"
#undef OUT_OF_LINE
#define OUT_OF_LINE inline

#include "render/camera/gbuffer_kernels.h"
#include "render/caustics/photon_kernels.h"
#include "render/integrators/camera_path_kernels.h"
#include "render/integrators/draft_kernels.h"
#include "render/integrators/indirect_kernels.h"
#endif
