// Diffuse particles as a picture shows them: small spheres, listed by the cells that they overlap.
#ifndef MENISCUS_WHITEWATER_RENDER_SPHERES_H
#define MENISCUS_WHITEWATER_RENDER_SPHERES_H

#include "grid/tile_map.h"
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

/// A cell's bin is its index in the map. No tiles means no spheres.
struct SphereBins {
  RenderSpheres spheres;
  Uints entries;  ///< Entry e stands for sphere e / entriesPerSphere.
  Uints starts;
  TileMap map;
  CellRegion cells;  ///< Around the tiles.
};

inline bool hasSpheres(IN(SphereBins) bins) { return bins.cells.size.x > 0; }

END_KERNELS

#endif
