// The space that liquid may take: inside the walls and outside every solid.
#ifndef MENISCUS_LIQUID_CONTAINER_H
#define MENISCUS_LIQUID_CONTAINER_H

#include "geometry/shapes.h"
#include "liquid/grid.h"

BEGIN_KERNELS

struct Container {
  Shapes solids;
  vec3 extent;
  uint unused;
};

/// Liquid starts with a particle at each of a cell's eight sites.
inline vec3 siteOf(ivec3 cell, int site) { return vec3(cell) + 0.25f + 0.5f * vec3(cornerOfCube(site)); }

/// No site is further than this from its cell's centre, with room for a baked field's error.
const float siteReach = 0.6f;

inline bool isWithinWalls(IN(Container) container, vec3 point) {
  return all(greaterThan(point, vec3(0.0f))) && all(lessThan(point, container.extent));
}

/// A bit for each site that liquid could take.
inline uint openSites(IN(Container) container, ivec3 cell) {
  bool isNearSolid = nearestShape(container.solids, cellCentre(cell)).distance < siteReach;
  uint sites = 0u;
  for (int site = 0; site < 8; ++site) {
    vec3 point = siteOf(cell, site);
    if (isWithinWalls(container, point) &&
        !(isNearSolid && nearestShape(container.solids, point).distance < 0.0f)) {
      sites |= 1u << uint(site);
    }
  }
  return sites;
}

END_KERNELS

#endif
