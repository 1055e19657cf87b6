// Guides alone, for pictures whose camera paths do not leave the ones that are wanted.
#ifndef MENISCUS_RENDER_CAMERA_GBUFFER_KERNELS_H
#define MENISCUS_RENDER_CAMERA_GBUFFER_KERNELS_H

#include "render/camera/gbuffer_writer.h"
#include "render/simd_ray_kernel.h"

BEGIN_KERNELS

struct TraceGuidesArgs {
  Scenery scenery;
  Guiding guiding;
  Lens lens;
  vec2 placeInPixel;
};

END_KERNELS
BEGIN_RAY_CODE

inline void traceGuides(IN(TraceGuidesArgs) args, uint pixel) {
  vec3 sight = sightThrough(args.lens, vec2(placeOfPixel(args.lens.size, pixel)) + args.placeInPixel);
  Ray ray = {args.lens.position, sight, mediumAt(args.scenery, args.lens.position, ~0u)};
  Hit hit = nextHit(args.scenery, ray);
  leaveGuide(args.guiding, args.scenery, ray, hit, contactAt(args.scenery, ray, hit), pixel);
}
RAY_TWINNED_KERNEL(traceGuides, TraceGuidesArgs, 300)

END_RAY_CODE

#endif
