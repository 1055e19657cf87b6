// Whether a shape comes into the domain. Its bounds cannot tell, if it is turned or hollow.
#ifndef MENISCUS_SIM_REACH_KERNELS_H
#define MENISCUS_SIM_REACH_KERNELS_H

#include "geometry/shape_sdf.h"
#include "grid/grid.h"
#include "kernel/flags.h"

BEGIN_KERNELS

struct FindShapeArgs {
  Shapes shapes;
  Uints isFound;  ///< By shape.
  uint shape;
  Bounds region;
  ivec3 blocks;  ///< Into which the region is cut.
};

/// Errs toward finding it, by up to half a block.
inline void findShape(IN(FindShapeArgs) args, uint block) {
  vec3 size = (args.region.high - args.region.low) / vec3(args.blocks);
  vec3 middle = args.region.low + (vec3(cellOfBox(args.blocks, block)) + 0.5f) * size;
  if (distanceToShape(args.shapes, args.shape, middle) < 0.5f * length(size))
    raiseFlag(args.isFound, args.shape);
}
KERNEL(findShape, FindShapeArgs, 30)

END_KERNELS

#endif
