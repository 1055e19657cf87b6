// Gives a curved body back what smoothing takes from it.
//
// A blur of variance v adds v / 2 times the Laplacian, and the part of that along the surface moves a ball
// of radius r inward by v / r. It is measured two cells either way, which the particles' noise hardly
// reaches, and taken off beforehand. A flat surface is left alone.
#ifndef MENISCUS_SURFACE_BULGE_KERNELS_H
#define MENISCUS_SURFACE_BULGE_KERNELS_H

#include "geometry/shape_data.h"
#include "surface/liquid_view.h"

BEGIN_KERNELS

struct RestoreBulgesArgs {
  LiquidView liquid;
  Uints rows;
  Floats bodyFraction;
};

inline void restoreBulges(IN(RestoreBulgesArgs) args, uint item) {
  // Of a particle's site, the fraction's kernel, the smoothing, and interpolation between the field's nodes.
  const float variance = 1.0f / 48.0f + 1.0f / 3.0f + 1.0f / 4.0f + 1.0f / 24.0f;
  const float reach = 2.0f;
  IN(Grid) grid = args.liquid.grid;
  uint cell = cellOfItem(args.rows, item);
  float body = args.bodyFraction.at[cell];
  float fraction = args.liquid.fraction.at[cell];
  if (body < 0.005f || fraction >= 1.0f || args.liquid.openShare.at[cell] < 0.5f ||
      isNearThinWall(args.liquid.cut, cell))
    return;

  vec3 gradient;
  for (int axis = 0; axis < 3; ++axis) {
    gradient[axis] = 0.5f * (cellValue(grid, args.liquid.fraction, cell, axisStep(axis)) -
                             cellValue(grid, args.liquid.fraction, cell, -axisStep(axis)));
  }
  // Inside a body, and in the middle of a sheet, there is no surface to follow.
  float certainty = smoothstep(0.04f, 0.1f, length(gradient));
  if (certainty == 0.0f) return;

  mat3 frame = frameAlongRay(normalize(gradient));
  vec3 centre = cellCentre(cellAt(grid, cell));
  float rise = 0.0f;
  float weights = 1e-6f;
  for (int way = 0; way < 4; ++way) {
    vec3 point = clampToCells(args.liquid, centre + (way < 2 ? reach : -reach) * frame[way % 2]);
    float weight = max(args.liquid.openShare.at[cellIndex(grid, ivec3(floor(point)))] - 0.5f, 0.0f);
    rise += weight * (sampleCells(grid, args.liquid.fraction, point) - fraction);
    weights += weight;
  }
  float laplacian = 4.0f * rise / (weights * reach * reach);
  args.bodyFraction.at[cell] = body * (1.0f - certainty * 0.5f * variance * laplacian / fraction);
}
KERNEL(restoreBulges, RestoreBulgesArgs, 20)

END_KERNELS

#endif
