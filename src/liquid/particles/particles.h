// Particles as kernels see them. Lengths are in cells, and velocities in cells a second. A position is held
// as a tile and an offset from its corner, so that it is as precise far out as near the origin.
#ifndef MENISCUS_LIQUID_PARTICLES_PARTICLES_H
#define MENISCUS_LIQUID_PARTICLES_PARTICLES_H

#include "grid/bins.h"

BEGIN_KERNELS

/// A particle with this offset along x is dropped by the next sort.
const float removedX = -1e9f;

/// A structure of arrays: component c of particle p is at c * stride + p.
struct Particles {
  /// The index of the cell that it was last sorted into, which gives its tile. In slot 0, where new particles
  /// start, the offset is the whole position.
  Uints cell;
  Ivec3s corners;  ///< Of the tiles.
  Floats offset;
  Floats velocity;
  Uints id;      ///< The low word.
  Floats share;  ///< Read it through `shareOf`.
  uint stride;
  uint hasShares;
  uint hasCells;  ///< Without them, all are in slot 0.
  uint unused;
};

inline vec3 loadVector(Floats streams, uint stride, uint particle) {
  return vec3(streams.at[particle], streams.at[stride + particle], streams.at[2u * stride + particle]);
}

inline void storeVector(Floats streams, uint stride, uint particle, vec3 value) {
  for (int axis = 0; axis < 3; ++axis) streams.at[uint(axis) * stride + particle] = value[axis];
}

inline vec3 offsetOf(IN(Particles) particles, uint particle) {
  return loadVector(particles.offset, particles.stride, particle);
}

inline ivec3 tileCornerOf(IN(Particles) particles, uint particle) {
  return particles.hasCells != 0u ? particles.corners.at[particles.cell.at[particle] / tileCells] : ivec3(0);
}

inline vec3 positionOf(IN(Particles) particles, uint particle) {
  return vec3(tileCornerOf(particles, particle)) + offsetOf(particles, particle);
}

inline void setPosition(IN(Particles) particles, uint particle, vec3 position) {
  storeVector(particles.offset, particles.stride, particle,
              position - vec3(tileCornerOf(particles, particle)));
}

/// Where a sorted particle is in its cell, from 0 to 1.
inline vec3 placeInCell(IN(Particles) particles, uint particle) {
  return fract(offsetOf(particles, particle));
}

/// As `positionOf`, but never rounded up into the next cell.
inline vec3 positionInCell(IN(Particles) particles, uint particle) {
  vec3 end = vec3(tileCornerOf(particles, particle) + placeInTile(particles.cell.at[particle]) + 1);
  return min(positionOf(particles, particle), end - 1.2e-7f * max(abs(end), 1.0f));
}

/// APIC's matrix is kept as three streams of rows, since it is read out of order: the gradient of each
/// component.
inline uint placeOfGradient(uint stride, uint particle, int axis) {
  return 3u * (uint(axis) * stride + particle);
}

inline vec3 gradientOf(Floats affine, uint stride, uint particle, int axis) {
  return loadVector(affine, 1u, placeOfGradient(stride, particle, axis));
}

inline void setGradient(Floats affine, uint stride, uint particle, int axis, vec3 gradient) {
  storeVector(affine, 1u, placeOfGradient(stride, particle, axis), gradient);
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
