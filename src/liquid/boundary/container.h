// The space that liquid may take: inside the walls and outside every solid.
#ifndef MENISCUS_LIQUID_BOUNDARY_CONTAINER_H
#define MENISCUS_LIQUID_BOUNDARY_CONTAINER_H

#include "grid/grid.h"
#include "liquid/boundary/collider.h"

BEGIN_KERNELS

struct Container {
  ColliderSet colliders;
  Bounds domain;   ///< Its low corner is a cell's.
  uint openSides;  ///< A bit for each Side.
  uint seaSides;   ///< Walls to the grid, with a flow through them, which particles pass.
};

/// `sides` have their walls out of reach.
inline Bounds wallsBut(Bounds walls, uint sides) {
  const float outOfReach = 1e7f;
  for (int axis = 0; axis < 3; ++axis) {
    if ((sides >> uint(2 * axis) & 1u) != 0u) walls.low[axis] = -outOfReach;
    if ((sides >> uint(2 * axis) & 2u) != 0u) walls.high[axis] = outOfReach;
  }
  return walls;
}

inline Bounds wallsOf(IN(Container) container) { return wallsBut(container.domain, container.openSides); }

inline Bounds wallsForParticles(IN(Container) container) {
  return wallsBut(container.domain, container.openSides | container.seaSides);
}

inline CellRegion cellsOf(IN(Container) container) {
  return cellsBetween(container.domain.low, container.domain.high);
}

inline bool isWithin(IN(Bounds) bounds, vec3 point) {
  return all(greaterThan(point, bounds.low)) && all(lessThan(point, bounds.high));
}

/// The share of a face that lies between the walls.
inline float areaWithinWalls(IN(Bounds) walls, ivec3 cell, int axis) {
  vec3 corner = vec3(cell);
  vec3 shares = clamp(min(walls.high - corner, corner + 1.0f - walls.low), 0.0f, 1.0f);
  shares[axis] = corner[axis] > walls.low[axis] && corner[axis] < walls.high[axis] ? 1.0f : 0.0f;
  return shares.x * shares.y * shares.z;
}

/// Liquid starts with a particle at each of a cell's eight sites.
inline vec3 siteOf(ivec3 cell, int site) { return vec3(cell) + 0.25f + 0.5f * vec3(cornerOfCube(site)); }

END_KERNELS

#endif
