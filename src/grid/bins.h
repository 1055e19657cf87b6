// Bricks of 8³ cells, and the index by which sorted particles are found by cell.
#ifndef MENISCUS_GRID_BINS_H
#define MENISCUS_GRID_BINS_H

#include "grid/grid.h"

BEGIN_KERNELS

const int brickSide = 8;
const uint brickCells = 512u;

inline uint brickOf(ivec3 bricks, ivec3 cell) { return numberInBox(bricks, cell >> 3); }
inline uint cellInBrick(ivec3 cell) { return numberInBox(ivec3(brickSide), cell & 7); }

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
