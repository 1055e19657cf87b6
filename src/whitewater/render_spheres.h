// Diffuse particles as a picture shows them: small spheres, listed by the cells that they overlap.
#ifndef MENISCUS_WHITEWATER_RENDER_SPHERES_H
#define MENISCUS_WHITEWATER_RENDER_SPHERES_H

#include "grid/bins.h"
#include "whitewater/kinds.h"

BEGIN_KERNELS

/// A sphere is narrower than a cell, so it overlaps no more cells than this.
const uint entriesPerSphere = 8u;

struct RenderSphere {
  vec3 centre;
  float radius;
  vec3 radiance;
  uint kind;
  vec3 lean;  ///< Toward its brighter side.
};
BUFFER(RenderSpheres, RenderSphere)

/// Bins are by brick and then by cell, so that a brick's entries are together. No bricks means no spheres.
struct SphereBins {
  RenderSpheres spheres;
  Uints entries;  ///< Entry e stands for sphere e / entriesPerSphere.
  Uints starts;
  ivec3 bricks;
  uint unused;
};

inline uint sphereBinOf(ivec3 bricks, ivec3 cell) {
  return brickOf(bricks, cell) * brickCells + cellInBrick(cell);
}

END_KERNELS

#endif
