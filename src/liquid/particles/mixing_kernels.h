// Colours mix below the scale of a cell: each particle's relaxes toward its cell's mean, which keeps the
// amount of each.
#ifndef MENISCUS_LIQUID_PARTICLES_MIXING_KERNELS_H
#define MENISCUS_LIQUID_PARTICLES_MIXING_KERNELS_H

#include "grid/bins.h"
#include "liquid/particles/source_attributes.h"
#include "liquid/step_state.h"
#include "liquid/thin_walls/visibility.h"

BEGIN_KERNELS

struct MixDyeArgs {
  CutFields cut;
  Uints rows;
  Bins bins;
  Particles particles;
  SourceStreams streams;
  StepLengths step;
  float rate;
};

inline void mixDye(IN(MixDyeArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  ParticleRange range = particlesOfCell(args.bins, cell);
  // A cell may have liquid on both sides of a thin wall.
  if (range.end - range.begin < 2u ||
      (isNearThinWall(args.cut, cell) && abs(args.cut.thin.distance.at[cell]) < 1.5f))
    return;
  // Measured from the first, so that one colour stays the same to the bit.
  vec4 first = dyeOf(args.streams, range.begin);
  vec4 sum = vec4(0.0f);
  float volume = 0.0f;
  for (uint particle = range.begin; particle < range.end; ++particle) {
    sum += shareOf(args.particles, particle) * (dyeOf(args.streams, particle) - first);
    volume += shareOf(args.particles, particle);
  }
  if (sum == vec4(0.0f)) return;
  float mixed = 1.0f - exp(-args.rate * args.step.at[0].duration);
  for (uint particle = range.begin; particle < range.end; ++particle) {
    vec4 own = dyeOf(args.streams, particle);
    setDye(args.streams, particle, max(own + mixed * (first - own + sum / volume), 0.0f));
  }
}
KERNEL(mixDye, MixDyeArgs, 40)

END_KERNELS

#endif
