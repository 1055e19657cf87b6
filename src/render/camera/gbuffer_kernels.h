// A pass that writes the G-buffer alone, for AOVs and the debugging views.
#ifndef MENISCUS_RENDER_CAMERA_GBUFFER_KERNELS_H
#define MENISCUS_RENDER_CAMERA_GBUFFER_KERNELS_H

#include "render/camera/gbuffer_writer.h"
#include "render/simd_ray_kernel.h"

BEGIN_KERNELS

struct TraceGBufferArgs {
  SceneView sceneView;
  GBufferWriter gbufferWriter;
  Lens lens;
  vec2 placeInPixel;
};

END_KERNELS
BEGIN_RAY_CODE

inline void traceGBuffer(IN(TraceGBufferArgs) args, uint pixel) {
  vec3 sight = sightThrough(args.lens, vec2(placeOfPixel(args.lens.size, pixel)) + args.placeInPixel);
  Ray ray = {args.lens.position, sight, mediumAt(args.sceneView, args.lens.position, ~0u)};
  Hit hit = nextHit(args.sceneView, ray);
  writeGBuffer(args.gbufferWriter, args.sceneView, ray, hit, interactionAt(args.sceneView, ray, hit), pixel);
}
SIMD_RAY_KERNEL(traceGBuffer, TraceGBufferArgs, 300)

END_RAY_CODE

#endif
