// The quadratic B-spline, at a point `within` a cell: for the cell before, that one and the next.
#ifndef MENISCUS_SURFACE_SPLINE_H
#define MENISCUS_SURFACE_SPLINE_H

#include "kernel/ray_code.h"

BEGIN_RAY_CODE

inline vec3 smoothingWeights(float within) {
  return 0.5f *
         vec3((1.0f - within) * (1.0f - within), 1.0f + 2.0f * within * (1.0f - within), within * within);
}

inline vec3 smoothingSlopes(float within) { return vec3(within - 1.0f, 1.0f - 2.0f * within, within); }

END_RAY_CODE

#endif
