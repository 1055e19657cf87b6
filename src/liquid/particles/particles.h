// Particles as kernels see them. Positions are in cells, velocities in cells a second.
#ifndef MENISCUS_LIQUID_PARTICLES_PARTICLES_H
#define MENISCUS_LIQUID_PARTICLES_PARTICLES_H

#include "grid/bins.h"

BEGIN_KERNELS

/// A particle with this x is dropped by the next sort.
const float removedX = -1e9f;

/// A structure of arrays: component c of particle p is at c * stride + p.
struct Particles {
  Floats position;
  Floats velocity;
  Uints id;      ///< The low word.
  Floats share;  ///< Read it through `shareOf`.
  uint stride;
  uint hasShares;
};

inline vec3 loadVector(Floats streams, uint stride, uint particle) {
  return vec3(streams.at[particle], streams.at[stride + particle], streams.at[2u * stride + particle]);
}

inline void storeVector(Floats streams, uint stride, uint particle, vec3 value) {
  for (int axis = 0; axis < 3; ++axis) streams.at[uint(axis) * stride + particle] = value[axis];
}

inline vec3 positionOf(IN(Particles) particles, uint particle) {
  return loadVector(particles.position, particles.stride, particle);
}

inline vec3 velocityOf(IN(Particles) particles, uint particle) {
  return loadVector(particles.velocity, particles.stride, particle);
}

/// Its volume, over an eighth of a cell. It differs from 1 for a particle seeded on the side of a fill or
/// beside a solid.
inline float shareOf(IN(Particles) particles, uint particle) {
  return particles.hasShares != 0u ? particles.share.at[particle] : 1.0f;
}

END_KERNELS

#endif
