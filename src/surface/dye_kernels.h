// From the particles' colours to the cells'.
#ifndef MENISCUS_SURFACE_DYE_KERNELS_H
#define MENISCUS_SURFACE_DYE_KERNELS_H

#include "grid/bins.h"
#include "liquid/particles/source_attributes.h"
#include "liquid/thin_walls/visibility.h"
#include "surface/dye_field.h"

BEGIN_KERNELS

struct GatherDyeArgs {
  CutFields cut;
  Uints rows;
  Bins bins;
  Particles particles;
  SourceStreams streams;
  Vec4s cells;
};

/// Trilinear weights. The particles beyond their reach count for little, but decide in a cell that is beside
/// the liquid.
inline void gatherDye(IN(GatherDyeArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  uvec4 hidden = hiddenFrom(args.cut, cell);
  vec4 sum = vec4(0.0f);
  float total = 0.0f;
  for (uint neighbour = 0u; neighbour < 27u; ++neighbour) {
    ivec3 offset = cellOfBox(ivec3(3), neighbour) - 1;
    if (hidden.w != 0u && isHidden(hidden, offset)) continue;
    ParticleRange range = particlesOfCell(args.bins, neighbourOf(args.cut.grid, cell, offset));
    for (uint particle = range.begin; particle < range.end; ++particle) {
      vec3 tent = max(1.0f - abs(vec3(offset) + placeInCell(args.particles, particle) - 0.5f), 0.0f);
      float weight = tent.x * tent.y * tent.z;
      if (weight == 0.0f && total > 0.1f) continue;
      weight = shareOf(args.particles, particle) * max(weight, 1e-5f);
      sum += weight * dyeOf(args.streams, particle);
      total += weight;
    }
  }
  args.cells.at[cell] = total > 0.0f ? sum / total : sum;
}
KERNEL(gatherDye, GatherDyeArgs, 600)

END_KERNELS

#endif
