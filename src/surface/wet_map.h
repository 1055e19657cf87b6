// When liquid last touched each place on the solids and the floor. Each has a grid in its own frame and rest
// pose. Lengths are in cells.
#ifndef MENISCUS_SURFACE_WET_MAP_H
#define MENISCUS_SURFACE_WET_MAP_H

#include "geometry/mesh/nearest_triangle.h"
#include "grid/boxes.h"

BEGIN_KERNELS

struct WetGrid {
  vec3 origin;
  float spacing;
  ivec3 nodes;  ///< None for what is never drawn wet.
  uint first;
};
BUFFER(WetGrids, WetGrid)

const float wetTicksPerSecond = 100.0f;

struct WetMap {
  WetGrids grids;     ///< Of the solids, and then of the floor.
  Uints ticks;        ///< From 1 at the simulation's start; 0 for never.
  float now;          ///< In ticks.
  float dryingTicks;  ///< 0 if there is no map.
};

/// In the grid's nodes.
inline vec3 placeInWetGrid(IN(WetGrid) grid, IN(Shapes) solids, uint solid, vec3 point) {
  if (solid < solids.count) point = restPointOf(solids, solid, point);
  return (point - grid.origin) / grid.spacing;
}

inline bool isInWetGrid(IN(WetGrid) grid, vec3 place) {
  return all(greaterThanEqual(place, vec3(0.0f))) && all(lessThan(place, vec3(grid.nodes - 1)));
}

/// From 1 down to 0, evenly in time.
RARELY_CALLED float wetnessOfSolid(IN(WetMap) map, IN(Shapes) solids, uint solid, vec3 point) {
  WetGrid grid = map.grids.at[solid];
  if (grid.nodes.x == 0) return 0.0f;
  vec3 place = placeInWetGrid(grid, solids, solid, point);
  if (!isInWetGrid(grid, place)) return 0.0f;
  vec3 within = fract(place);
  float touched = 0.0f;
  float wetness = 0.0f;
  UNROLL_ON_CPU for (int corner = 0; corner < 8; ++corner) {
    uint tick = map.ticks.at[grid.first + numberInBox(grid.nodes, ivec3(place) + cornerOfCube(corner))];
    vec3 weights = mix(1.0f - within, within, vec3(cornerOfCube(corner)));
    float weight = tick == 0u ? 0.0f : weights.x * weights.y * weights.z;
    touched += weight;
    wetness += weight * clamp(1.0f - (map.now - float(tick)) / map.dryingTicks, 0.0f, 1.0f);
  }
  // A touch marks all eight nodes around it, which reach too far.
  return smoothstep(0.4f, 1.0f, touched) * wetness / max(touched, 1e-6f);
}

END_KERNELS

#endif
