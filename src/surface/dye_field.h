// The liquid's colour at the centres of cells, for rays to read. Lengths are in cells.
#ifndef MENISCUS_SURFACE_DYE_FIELD_H
#define MENISCUS_SURFACE_DYE_FIELD_H

#include "grid/grid.h"
#include "kernel/out_of_line.h"

BEGIN_KERNELS

struct DyeField {
  Grid grid;
  Vec4s cells;  ///< As in SourceAttributes. They reach a cell beyond the liquid.
  uint exists;
  uint unused;
};

/// The integral along a unit direction, by the midpoint rule.
OUT_OF_LINE vec4 integrateDye(IN(DyeField) field, vec3 origin, vec3 direction, float from, float to) {
  const float mostSteps = 160.0f;
  float steps = min(ceil(to - from), mostSteps);
  vec4 sum = vec4(0.0f);
  for (int step = 0; step < int(steps); ++step) {
    vec3 point = origin + mix(from, to, (float(step) + 0.5f) / steps) * direction - 0.5f;
    uint first = cellAround(field.grid, point);
    UNROLL_ON_CPU for (int corner = 0; corner < 8; ++corner) sum +=
        cornerWeight(corner, fract(point)) *
        field.cells.at[neighbourOf(field.grid, first, cornerOfCube(corner))];
  }
  return steps > 0.0f ? sum * ((to - from) / steps) : sum;
}

END_KERNELS

#endif
