// How particles are stored, and found by cell. Positions are in cells, velocities in cells a second.
#ifndef MENISCUS_LIQUID_PARTICLES_PARTICLES_H
#define MENISCUS_LIQUID_PARTICLES_PARTICLES_H

#include "grid/grid.h"

BEGIN_KERNELS

const int brickSide = 8;
const uint brickCells = 512u;

/// A particle with this x is dropped by the next sort.
const float removedX = -1e9f;

/// A structure of arrays: component c of particle p is at c * stride + p.
struct Particles {
  Floats position;
  Floats velocity;
  Uints id;
  uint stride;
  uint unused;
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

/// A particle that starts on the side of a fill carries only the part of its site that the fill covers.
struct Shares {
  Floats byId;
  uint count;  ///< Later ids are whole. It is zero if all are.
  uint unused;
};

inline float shareOf(IN(Shares) shares, IN(Particles) particles, uint particle) {
  if (shares.count == 0u) return 1.0f;
  uint id = particles.id.at[particle];
  return id < shares.count ? shares.byId.at[id] : 1.0f;
}

/// Particles sorted by brick, then by cell. Only bricks that hold particles have bins, one for each cell.
struct Bins {
  Uints brickSlots;  ///< See IndexSet.
  Uints starts;
  ivec3 bricks;
  uint unused;
};

struct ParticleRange {
  uint begin;
  uint end;
};

inline uint brickOf(ivec3 bricks, ivec3 cell) { return numberInBox(bricks, cell >> 3); }

inline uint cellInBrick(ivec3 cell) { return numberInBox(ivec3(brickSide), cell & 7); }

/// Any cell may be asked for.
inline ParticleRange particlesIn(IN(Bins) bins, ivec3 cell) {
  ParticleRange range;
  range.begin = 0u;
  range.end = 0u;
  if (!isInBox(bins.bricks * brickSide, cell)) return range;
  uint brick = brickOf(bins.bricks, cell);
  uint slot = bins.brickSlots.at[brick];
  if (slot == bins.brickSlots.at[brick + 1u]) return range;
  uint bin = slot * brickCells + cellInBrick(cell);
  range.begin = bins.starts.at[bin];
  range.end = bins.starts.at[bin + 1u];
  return range;
}

END_KERNELS

#endif
