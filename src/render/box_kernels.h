// The liquid as a ray-tracing pipeline sees it: a box about the crossed cells of each brick.
#ifndef MENISCUS_RENDER_BOX_KERNELS_H
#define MENISCUS_RENDER_BOX_KERNELS_H

#include "surface/field.h"

BEGIN_KERNELS

/// In solver cells. The driver's box test rounds differently from the shaders, and must not hide their hits.
const float boxMargin = 1.0f / 128.0f;

struct BoxBricksArgs {
  Field liquid;
  Uints corners;  ///< As bits, since a shader need not keep a NaN that it holds as a float.
};

/// Every brick gets a box, because a build takes its count from the host. A NaN marks those left out.
inline void boxBricks(IN(BoxBricksArgs) args, uint brick) {
  uint packedBox = args.liquid.crossed.at[brick];
  CellBox box = unpackBox(packedBox);
  ivec3 first = cellOfBox(args.liquid.bricks, brick) * brickSide;
  uvec3 low = floatBitsToUint(vec3(first + box.low) / nodesPerCell - boxMargin);
  uvec3 high = floatBitsToUint(vec3(first + box.high) / nodesPerCell + boxMargin);
  const uint notANumber = 0x7fc00000u;
  if (packedBox == 0u) low.x = notANumber;
  for (uint axis = 0u; axis < 3u; ++axis) {
    args.corners.at[6u * brick + axis] = low[axis];
    args.corners.at[6u * brick + 3u + axis] = high[axis];
  }
}
KERNEL(boxBricks, BoxBricksArgs, 10)

END_KERNELS

#endif
