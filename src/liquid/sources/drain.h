#ifndef MENISCUS_LIQUID_SOURCES_DRAIN_H
#define MENISCUS_LIQUID_SOURCES_DRAIN_H

#include "geometry/shape_rays.h"
#include "geometry/shape_sdf.h"

BEGIN_KERNELS

/// Whether a straight move ends in a drain or crosses one, however thin.
inline bool meetsDrain(IN(Shapes) drains, vec3 from, vec3 to) {
  float gap = nearestShape(drains, to).distance;
  if (gap < 0.0f) return true;
  float move = distance(from, to);
  // A mesh's SDF is only good to a fraction of a cell.
  return gap < move + 0.5f &&
         intersectShapes(drains, from, directionOrUp(to - from), move).distance < farAway;
}

END_KERNELS

#endif
