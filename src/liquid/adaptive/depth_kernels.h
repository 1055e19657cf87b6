// How deep in the liquid each octant of a tile is: 0 if it has air or a solid near, and otherwise one more
// than the shallowest of the 26 around it, up to `mergeDepth`.
#ifndef MENISCUS_LIQUID_ADAPTIVE_DEPTH_KERNELS_H
#define MENISCUS_LIQUID_ADAPTIVE_DEPTH_KERNELS_H

#include "liquid/boundary/cut_fields.h"

BEGIN_KERNELS

/// Particles are merged from 12 cells clear of air and solids, and split within 4.
const uint mergeDepth = 4u;
const uint splitDepth = 1u;

struct OctantDepths {
  CutFields cut;
  Uints wetSlots;
  Uints depths;  ///< Eight for each slot; zero in tiles without particles.
};

inline uint placeOfOctant(uint cell) { return cell / tileCells * 8u + octantOf(cell); }

/// When a kernel has an item for each octant of each tile that holds particles.
inline uint firstCellOfOctant(IN(OctantDepths) octants, uint item) {
  return octants.wetSlots.at[item / 8u] * tileCells +
         numberInBox(ivec3(tileSide), 4 * cornerOfCube(int(item % 8u)));
}

struct FindFullOctantsArgs {
  OctantDepths octants;
  Floats fraction;
};

inline void findFullOctants(IN(FindFullOctantsArgs) args, uint item) {
  const float leastClearance = 1.0f;
  const float leastFraction = 0.3f;  // Below what few and uneven particles measure, and above a cell of air.
  IN(CutFields) cut = args.octants.cut;
  uint first = firstCellOfOctant(args.octants, item);
  ivec3 corner = cellAt(cut.grid, first);
  // Cells that are mostly behind a wall are left out.
  ivec3 size = min(ivec3(floor(cut.container.domain.high + 0.5f)) - corner, 4);
  bool isFull = isInRegion(cellsOf(cut.container), corner);
  for (int line = 0; line < 16 && isFull; ++line) {
    uint cell = first + numberInBox(ivec3(tileSide), ivec3(0, line % 4, line / 4));
    for (int x = 0; x < size.x && line % 4 < size.y && line / 4 < size.z; ++x, ++cell) {
      isFull = isFull && args.fraction.at[cell] > leastFraction &&
               (colliderCount(cut.container.colliders) == 0u || cut.solidDistance.at[cell] > leastClearance);
    }
  }
  args.octants.depths.at[placeOfOctant(first)] = isFull ? 1u : 0u;
}
KERNEL(findFullOctants, FindFullOctantsArgs, 40)

struct DeepenOctantsArgs {
  OctantDepths octants;
  uint depth;
};

/// Takes octants from `depth` to one more. The domain's walls are no surface, but its open sides are.
inline void deepenOctants(IN(DeepenOctantsArgs) args, uint item) {
  IN(CutFields) cut = args.octants.cut;
  uint first = firstCellOfOctant(args.octants, item);
  if (atomicRead(args.octants.depths.at[placeOfOctant(first)]) != args.depth) return;
  Bounds walls = growBounds(wallsOf(cut.container), -0.25f);
  vec3 start = cellCentre(cellAt(cut.grid, first));
  for (uint other = 0u; other < 27u; ++other) {
    ivec3 offset = 4 * (cellOfBox(ivec3(3), 26u - other) - 1);
    if (atomicRead(args.octants.depths.at[placeOfOctant(neighbourOf(cut.grid, first, offset))]) <
            args.depth &&
        isWithin(walls, start + vec3(offset)))
      return;
  }
  atomicWrite(args.octants.depths.at[placeOfOctant(first)], args.depth + 1u);
}
KERNEL(deepenOctants, DeepenOctantsArgs, 40)

END_KERNELS

#endif
