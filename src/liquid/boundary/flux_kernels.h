// The flux of a moving collider through a face: the area that it covers, times its velocity along the face's
// axis. It enters the divergence, and so makes liquid give way.
#ifndef MENISCUS_LIQUID_BOUNDARY_FLUX_KERNELS_H
#define MENISCUS_LIQUID_BOUNDARY_FLUX_KERNELS_H

#include "liquid/boundary/cut_fields.h"

BEGIN_KERNELS

struct FindColliderFluxArgs {
  CutFields cut;
  Floats flux;
  CellRegion region;
};

inline void findColliderFlux(IN(FindColliderFluxArgs) args, uint item) {
  ivec3 cell = args.region.low + cellOfBox(args.region.size, item);
  uint index = cellIndex(args.cut.grid, cell);
  for (int axis = 0; axis < 3; ++axis) {
    float flux = 0.0f;
    if (args.cut.solidDistance.at[index] < faceReach) {
      vec3 velocity = colliderVelocity(args.cut.container.colliders, args.cut.nearestSolid.at[index],
                                       faceCentre(cell, axis));
      flux = solidArea(args.cut, cell, axis) * velocity[axis];
    }
    args.flux.at[faceIndex(args.cut.grid, axis, index)] = flux;
  }
}
KERNEL(findColliderFlux, FindColliderFluxArgs, 20)

END_KERNELS

#endif
