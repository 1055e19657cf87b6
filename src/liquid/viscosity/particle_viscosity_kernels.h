// From the particles' viscosities to the cells'. Their logarithms are averaged, as for a blend (Arrhenius
// 1887).
#ifndef MENISCUS_LIQUID_VISCOSITY_PARTICLE_VISCOSITY_KERNELS_H
#define MENISCUS_LIQUID_VISCOSITY_PARTICLE_VISCOSITY_KERNELS_H

#include "liquid/particles/particles.h"

BEGIN_KERNELS

struct SumCellViscosityArgs {
  Grid grid;
  Uints rows;
  Particles particles;
  Bins bins;
  Floats viscosities;
  Floats sums;  ///< Two components: the weighted logarithms, and the weights.
  float least;
};

inline void sumCellViscosity(IN(SumCellViscosityArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  ParticleRange range = particlesOfCell(args.bins, cell);
  vec2 sum = vec2(0.0f);
  for (uint particle = range.begin; particle < range.end; ++particle)
    sum +=
        shareOf(args.particles, particle) * vec2(log(max(args.viscosities.at[particle], args.least)), 1.0f);
  args.sums.at[cell] = sum.x;
  args.sums.at[faceIndex(args.grid, 1, cell)] = sum.y;
}
KERNEL(sumCellViscosity, SumCellViscosityArgs, 40)

struct FindCellViscosityArgs {
  Grid grid;
  Uints rows;
  Floats sums;  ///< Read if hasSums.
  Floats viscosity;
  float usual;
  uint hasSums;
};

/// Neighbours count for little, but decide in a cell that has no particle.
inline void findCellViscosity(IN(FindCellViscosityArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  vec2 sum = vec2(0.0f);
  for (uint neighbour = 0u; neighbour < 27u * args.hasSums; ++neighbour) {
    ivec3 offset = cellOfBox(ivec3(3), neighbour) - 1;
    sum += (offset == ivec3(0) ? 1.0f : 0.01f) * vec2(faceValue(args.grid, args.sums, 0, cell, offset),
                                                      faceValue(args.grid, args.sums, 1, cell, offset));
  }
  args.viscosity.at[cell] = sum.y > 0.0f ? exp(sum.x / sum.y) : args.usual;
}
KERNEL(findCellViscosity, FindCellViscosityArgs, 10)

END_KERNELS

#endif
