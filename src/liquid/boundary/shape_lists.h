// Which shapes come near each cube of a coarse grid, so that a query need not try them all.
#ifndef MENISCUS_LIQUID_BOUNDARY_SHAPE_LISTS_H
#define MENISCUS_LIQUID_BOUNDARY_SHAPE_LISTS_H

#include "grid/grid.h"

BEGIN_KERNELS

struct ShapeLists {
  Uints starts;  ///< Where each cube's shapes start in `entries`, and then the end.
  Uints entries;
  ivec3 low;  ///< The first cube's first cell.
  ivec3 cubes;
  int side;  ///< Of a cube, in cells; 0 if there are no lists.
  uint unused;
};

/// A cell beyond the cubes counts as in the nearest.
inline ivec3 cubeOf(IN(ShapeLists) lists, vec3 point) {
  return ivec3(clamp((point - vec3(lists.low)) / float(lists.side), vec3(0.0f), vec3(lists.cubes - 1)));
}

/// The entries from x up to y.
inline uvec2 entriesNear(IN(ShapeLists) lists, vec3 point) {
  uint cube = numberInBox(lists.cubes, cubeOf(lists, point));
  return uvec2(lists.starts.at[cube], lists.starts.at[cube + 1u]);
}

END_KERNELS

#endif
