// Keeps thick liquid compact where it is too thin to have pressure.
//
// The density projection acts only under the surface, so particles that fall behind it would build up a
// crumbly mist that viscosity then holds together. These climb the gradient of ln φ, as in a mean shift, to
// the nearest body or to the middle of their thread or sheet. A gentle gradient moves nothing, or a thread
// would gather into beads.
#ifndef MENISCUS_LIQUID_VISCOSITY_STRAY_KERNELS_H
#define MENISCUS_LIQUID_VISCOSITY_STRAY_KERNELS_H

#include "liquid/thin_walls/visibility.h"
#include "liquid/transfer/g2p_kernels.h"

BEGIN_KERNELS

struct GatherStraysArgs {
  CutFields cut;
  Particles source;
  Particles target;
  Floats fraction;
  StepLengths step;
  float speed;  ///< For each unit of the gradient.
};

inline void gatherStrays(IN(GatherStraysArgs) args, uint particle) {
  const float variance = 1.5f;  // Wide enough to join sheets that lie three cells apart.
  const float gentlest = 0.1f;
  IN(Grid) grid = args.cut.grid;
  vec3 position = positionInCell(args.source, particle);
  uint cell = args.source.cell.at[particle];
  if (args.fraction.at[cell] > 0.9f) return;
  // At rest a particle sees 0.42 on the edge of a block, and 0.65 under a level surface.
  float straying = 1.0f - smoothstep(0.4f, 0.6f, sampleOwnSide(args.cut, args.fraction, position));
  uvec4 hidden = hiddenFrom(args.cut, cell);
  if (straying == 0.0f || (hidden.w != 0u && homeOf(args.cut, position) != ownHome)) return;

  vec3 within = fract(position) - 0.5f;
  vec3 weights[5];
  for (int i = 0; i < 5; ++i)
    weights[i] = exp(-(float(i - 2) - within) * (float(i - 2) - within) / (2.0f * variance));
  vec4 liquid = vec4(0.0f);
  vec4 room = vec4(0.0f);
  for (uint neighbour = 0u; neighbour < 125u; ++neighbour) {
    ivec3 place = cellOfBox(ivec3(5), neighbour);
    if (isHidden(hidden, place - 2)) continue;
    vec4 term = weights[place.x].x * weights[place.y].y * weights[place.z].z *
                cellValue(grid, args.cut.openShare, cell, place - 2) * vec4(vec3(place), 1.0f);
    room += term;
    liquid += min(cellValue(grid, args.fraction, cell, place - 2), 1.0f) * term;
  }
  if (liquid.w == 0.0f) return;
  vec3 gradient = (vec3(liquid) / liquid.w - vec3(room) / room.w) / variance;
  float pull = straying * (length(gradient) - gentlest);
  if (pull <= 0.0f) return;
  vec3 before = positionOf(args.target, particle);
  Bounds walls = growBounds(wallsOf(args.cut.container), -wallGap);
  vec3 after = before + pull * args.speed * args.step.at[0].duration * normalize(gradient);
  setPosition(args.target, particle, clamp(after, walls.low, walls.high));
}
KERNEL(gatherStrays, GatherStraysArgs, 40)

END_KERNELS

#endif
