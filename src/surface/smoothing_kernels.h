// Smooths the body along its surface, with steps that shrink and swell in turn so that it keeps its volume
// (Taubin 1995). Nothing is blurred across the surface, so a film stays as thick as it is.
#ifndef MENISCUS_SURFACE_SMOOTHING_KERNELS_H
#define MENISCUS_SURFACE_SMOOTHING_KERNELS_H

#include "surface/liquid_view.h"

BEGIN_KERNELS

struct SmoothBodyArgs {
  LiquidView liquid;
  Uints rows;
  Floats source;
  Floats target;
  float share;  ///< Of the way to the neighbours' mean.
};

inline void smoothBody(IN(SmoothBodyArgs) args, uint item) {
  const float reach = 2.0f;
  IN(Grid) grid = args.liquid.grid;
  uint cell = cellOfItem(args.rows, item);
  float own = args.source.at[cell];
  args.target.at[cell] = own;
  if (own < 0.005f || own > 0.995f || args.liquid.openShare.at[cell] < 0.5f ||
      isNearThinWall(args.liquid.cut, cell))
    return;

  vec3 centre = cellCentre(cellAt(grid, cell));
  vec3 gradient = smoothFractionAt(args.liquid, clampToCells(args.liquid, centre)).gradient;
  float certainty = smoothstep(0.03f, 0.08f, length(gradient));
  if (certainty == 0.0f) return;
  mat3 frame = frameAlongRay(normalize(gradient));
  float rise = 0.0f;
  for (int way = 0; way < 4; ++way) {
    vec3 point = clampToCells(args.liquid, centre + (way < 2 ? reach : -reach) * frame[way % 2]);
    float open = args.liquid.openShare.at[cellAround(grid, point)];
    rise += 0.5f * max(open - 0.5f, 0.0f) * (sampleCells(grid, args.source, point) - own);
  }
  args.target.at[cell] = own + certainty * args.share * rise;
}
KERNEL(smoothBody, SmoothBodyArgs, 30)

END_KERNELS

#endif
