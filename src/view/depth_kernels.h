// Depths against which a host composes a picture with its own.
#ifndef MENISCUS_VIEW_DEPTH_KERNELS_H
#define MENISCUS_VIEW_DEPTH_KERNELS_H

#include "render/film/gbuffer.h"

BEGIN_KERNELS

struct FindDepthsArgs {
  GBuffer gbuffer;
  Floats depths;
  Viewpoint viewpoint;
  float cell;
  float uncovered;
  uint coversSolids;
};

inline void findDepth(IN(FindDepthsArgs) args, uint pixel) {
  IN(GBufferTexel) texel = args.gbuffer.at[pixel];
  bool isCovered = texel.distance < skyDistance && (args.coversSolids != 0u || texel.brick != noBrick);
  args.depths.at[pixel] = isCovered ? args.cell * onFilmOf(args.viewpoint, texel.point).z : args.uncovered;
}
KERNEL(findDepth, FindDepthsArgs, 4)

END_KERNELS

#endif
