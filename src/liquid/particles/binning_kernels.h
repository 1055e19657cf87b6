// Finding the cell of each particle that has moved, and sorting by it.
#ifndef MENISCUS_LIQUID_PARTICLES_BINNING_KERNELS_H
#define MENISCUS_LIQUID_PARTICLES_BINNING_KERNELS_H

#include "kernel/flags.h"
#include "liquid/particles/flow_fields.h"
#include "liquid/particles/particles.h"

BEGIN_KERNELS

const uint removedCell = ~0u;
/// The largest float below a tile's side.
const float lastOffset = 7.9999995f;

/// A particle that has come to a tile which does not exist yet.
struct Newcomer {
  ivec3 tile;
  vec3 offset;
  uint particle;
};
BUFFER(Newcomers, Newcomer)

// The census has a flag for each octant that holds particles, by slot. Slot 0's place holds these.
const uint newcomerCountWord = 0u;
const uint topSpeedWord = 1u;      ///< These three are squared, and are the bits of floats.
const uint carriedSpeedWord = 2u;  ///< Of the particles that were not in free flight.
const uint guidedSpeedWord = 3u;   ///< Of those of them that were beside a solid.
const uint listedCountWord = 4u;   ///< See cell_list_kernels.h.

struct LocateParticlesArgs {
  Grid grid;
  Particles particles;
  FlowFields flow;
  Uints census;  ///< Zeroed.
  Newcomers newcomers;
  uint mostNewcomers;  ///< Any more are only counted.
  uint unused;
};

/// A new particle counts as carried.
inline bool wasCarried(IN(LocateParticlesArgs) args, uint cell) {
  return !isStored(cell) || args.flow.fraction.at[cell] > args.flow.flyingFraction;
}

inline bool wasBesideSolid(IN(LocateParticlesArgs) args, uint cell) {
  return args.flow.hasSolids != 0u && (!isStored(cell) || args.flow.solidDistance.at[cell] < 2.0f);
}

inline void noteOctant(Uints census, uint cell) { raiseFlag(census, cell / tileCells * 8u + octantOf(cell)); }

/// Gives a particle its cell, and its offset in that cell's tile. Running it again moves nothing. Returns
/// the cell, which is not stored for a newcomer or a removed particle.
inline uint locateParticle(IN(LocateParticlesArgs) args, uint particle, float squaredSpeed) {
  const float furthest = 4e6f;
  vec3 offset = offsetOf(args.particles, particle);
  if (offset.x == removedX) {
    args.particles.cell.at[particle] = removedCell;
    return 0u;
  }
  raiseMaximum(args.census, topSpeedWord, squaredSpeed);
  uint before = args.particles.cell.at[particle];
  if (wasCarried(args, before)) {
    raiseMaximum(args.census, carriedSpeedWord, squaredSpeed);
    if (wasBesideSolid(args, before)) raiseMaximum(args.census, guidedSpeedWord, squaredSpeed);
  }
  // A broken state must not become a wild address before the solver reports it.
  if (!all(lessThan(abs(offset), vec3(furthest)))) offset = vec3(0.5f);

  ivec3 corner = tileCornerOf(args.particles, particle);
  ivec3 tile = tileOf(corner + ivec3(floor(offset)));
  offset = min(offset - vec3(cornerOfTile(tile) - corner), lastOffset);
  uint cell = slotOfTile(args.grid.map, tile) * tileCells + numberInBox(ivec3(tileSide), ivec3(offset));
  if (!isStored(cell)) {
    Newcomer newcomer = {tile, offset, particle};
    uint place = atomicAdd(args.census.at[newcomerCountWord], 1u);
    if (place < args.mostNewcomers) args.newcomers.at[place] = newcomer;
    return 0u;
  }
  if (offset != offsetOf(args.particles, particle))
    storeVector(args.particles.offset, args.particles.stride, particle, offset);
  args.particles.cell.at[particle] = cell;
  noteOctant(args.census, cell);
  return cell;
}

inline void locateParticles(IN(LocateParticlesArgs) args, uint particle) {
  vec3 velocity = velocityOf(args.particles, particle);
  locateParticle(args, particle, dot(velocity, velocity));
}
SIMD_KERNEL(locateParticles, LocateParticlesArgs, 4)

struct SettleNewcomersArgs {
  Grid grid;
  Particles particles;
  Newcomers newcomers;
};

inline void settleNewcomers(IN(SettleNewcomersArgs) args, uint item) {
  Newcomer newcomer = args.newcomers.at[item];
  storeVector(args.particles.offset, args.particles.stride, newcomer.particle, newcomer.offset);
  args.particles.cell.at[newcomer.particle] =
      cellIndex(args.grid, cornerOfTile(newcomer.tile) + ivec3(newcomer.offset));
}
KERNEL(settleNewcomers, SettleNewcomersArgs, 10)

/// What a sort makes, besides the order.
struct TileBins {
  Uints counts;
  Uints wetSlots;
  Uints firstBins;  ///< These two as in Bins.
  Uints starts;
};
const uint wetCountWord = 0u;
const uint wetAndGhostCountWord = 1u;
const uint binCountWord = 2u;

struct FindBinsArgs {
  Bins bins;
  Uints cells;
  Uints keys;
  Uints binCount;  ///< The last bin takes the removed particles.
};

inline void findBins(IN(FindBinsArgs) args, uint particle) {
  uint cell = args.cells.at[particle];
  args.keys.at[particle] = cell == removedCell ? args.binCount.at[0] - 1u : binOf(args.bins, cell);
}
KERNEL(findBins, FindBinsArgs, 1)

END_KERNELS

#endif
