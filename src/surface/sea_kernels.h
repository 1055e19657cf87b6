// The sea's part in the surface: its short waves move the whole field up and down, and toward the domain's
// sides the field becomes that of the undisturbed sea.
#ifndef MENISCUS_SURFACE_SEA_KERNELS_H
#define MENISCUS_SURFACE_SEA_KERNELS_H

#include "sea/seam.h"
#include "sea/wave_motion.h"
#include "surface/field.h"

BEGIN_KERNELS

const uint brickColumns = 81u;

struct DisplaceNodesArgs {
  Field field;
  Waves longWaves;
  Waves shortWaves;
  Uints detailedBricks;
  Floats target;
  Seam seam;
  uint hasSeam;
  float furthest;
};

/// An item is a brick's column of nodes along y.
inline void displaceNodes(IN(DisplaceNodesArgs) args, uint item) {
  ivec3 node = ivec3(item % 9u, 0, item / 9u % 9u);
  vec3 point =
      vec3(placeOfBrick(args.field, args.detailedBricks.at[item / brickColumns]) * brickSide + node) /
      nodesPerCell;
  float rise = clamp(elevationOf(args.shortWaves, point.x, point.z, 0.0f), -args.furthest, args.furthest);
  float share = args.hasSeam != 0u ? shareOfFarSea(args.seam, point.x, point.z) : 0.0f;
  float surface =
      share > 0.0f ? args.longWaves.level + elevationOf(args.longWaves, point.x, point.z, 0.0f) : 0.0f;
  for (point.y -= rise; node.y < brickNodeSide; ++node.y, point.y += 1.0f / nodesPerCell) {
    uint place = item / brickColumns * brickNodes + numberInBox(ivec3(brickNodeSide), node);
    float simulated = rise == 0.0f ? args.field.nodes.at[place] : fieldAt(args.field, point);
    args.target.at[place] = mix(simulated, clamp(0.5f * (point.y - surface), -plainValue, plainValue), share);
  }
}
KERNEL(displaceNodes, DisplaceNodesArgs, 300)

END_KERNELS

#endif
