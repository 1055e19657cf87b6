// The heights of far_sea.h.
#if defined(MENISCUS_RENDER_SCENE_FAR_SEA_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_RENDER_SCENE_FAR_SEA_KERNELS_H
#undef MENISCUS_RENDER_SCENE_FAR_SEA_KERNELS_H
#else
#define MENISCUS_RENDER_SCENE_FAR_SEA_KERNELS_H
#endif

#include "sea/wave_motion.h"

BEGIN_LANE_KERNELS

struct BakeClipmapArgs {
  Waves waves;
  Floats heights;
  vec2 centre;
  float spacing;
  uint side;  ///< A multiple of 16.
};

inline void bakeClipmap(IN(BakeClipmapArgs) args, uint node) {
  uint row = node / args.side;
  float spacing = args.spacing * float(1u << row / args.side);
  vec2 first = vec2(node % args.side, row % args.side) - 0.5f * float(args.side);
  FloatN across = first.x + laneNumber();
  // Toward its edge a grid is as smooth as the next, so that no step shows between them.
  FloatN coarseness = max(max(abs(across), FloatN(abs(first.y))) * (4.0f / float(args.side)), FloatN(1.0f));
  store(args.heights, node,
        elevationOf(args.waves, args.centre.x + spacing * across, FloatN(args.centre.y + spacing * first.y),
                    spacing * coarseness));
}
WIDE_LANE_KERNEL(bakeClipmap, BakeClipmapArgs, 100)

END_LANE_KERNELS

#endif
