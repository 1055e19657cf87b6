// Specks as a picture shows them: small balls, listed by the cells that they overlap.
#ifndef MENISCUS_WHITEWATER_RENDER_SPHERES_H
#define MENISCUS_WHITEWATER_RENDER_SPHERES_H

#include "liquid/particles/particles.h"

BEGIN_KERNELS

/// A dot is narrower than a cell, so it overlaps no more cells than this.
const uint entriesPerDot = 8u;

struct Dot {
  vec3 centre;
  float radius;
  vec3 radiance;
  uint kind;
  vec3 lean;  ///< Toward its brighter side.
};
BUFFER(Dots, Dot)

/// Bins are by brick and then by cell, so that a brick's entries are together. No bricks means no dots.
struct DotBins {
  Dots dots;
  Uints entries;  ///< Entry e stands for dot e / entriesPerDot.
  Uints starts;
  ivec3 bricks;
  uint unused;
};

inline uint dotBinOf(ivec3 bricks, ivec3 cell) {
  return brickOf(bricks, cell) * brickCells + cellInBrick(cell);
}

END_KERNELS

#endif
