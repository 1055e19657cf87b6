// The liquid as a ray-tracing pipeline sees it: a box about the crossed cells of each brick.
#ifndef MENISCUS_RENDER_ACCEL_BOX_KERNELS_H
#define MENISCUS_RENDER_ACCEL_BOX_KERNELS_H

#include "surface/field.h"

BEGIN_KERNELS

/// In solver cells. The driver's box test rounds differently from the shaders, and must not hide their hits.
const float boxMargin = 1.0f / 128.0f;

struct MarkCrossedBricksArgs {
  Uints crossed;
  Uints marks;
  uint brickCount;
};

inline void markCrossedBricks(IN(MarkCrossedBricksArgs) args, uint brick) {
  args.marks.at[brick] = brick < args.brickCount && args.crossed.at[brick] != 0u ? 1u : 0u;
}
KERNEL(markCrossedBricks, MarkCrossedBricksArgs, 1)

struct BoxBricksArgs {
  Field liquid;
  Uints crossedBricks;
  Uints crossedCount;
  Uints corners;  ///< As bits, since a shader need not keep a NaN that it holds as a float.
  uint spare;     ///< The bits of every coordinate of a spare box.
  uint unused;
};

/// A build takes its count from the host, so there are as many boxes as bricks, and some are spare.
inline void boxBricks(IN(BoxBricksArgs) args, uint item) {
  uvec3 low = uvec3(args.spare);
  uvec3 high = low;
  if (item < args.crossedCount.at[0]) {
    uint brick = args.crossedBricks.at[item];
    CellBox box = unpackBox(args.liquid.crossed.at[brick]);
    ivec3 first = placeOfBrick(args.liquid, brick) * brickSide;
    low = floatBitsToUint(vec3(first + box.low) / nodesPerCell - boxMargin);
    high = floatBitsToUint(vec3(first + box.high) / nodesPerCell + boxMargin);
  }
  for (int axis = 0; axis < 3; ++axis) {
    args.corners.at[6u * item + uint(axis)] = low[axis];
    args.corners.at[6u * item + uint(axis) + 3u] = high[axis];
  }
}
KERNEL(boxBricks, BoxBricksArgs, 10)

END_KERNELS

#endif
