// The index by which sorted particles are found by cell.
#ifndef MENISCUS_GRID_BINS_H
#define MENISCUS_GRID_BINS_H

#include "grid/grid.h"

BEGIN_KERNELS

/// Particles sorted by tile, then by cell. Only tiles that hold particles have bins of their own, one for
/// each cell; the rest share the first 512, which are empty.
struct Bins {
  Grid grid;
  Uints firstBins;  ///< By slot.
  Uints starts;
};

struct ParticleRange {
  uint begin;
  uint end;
};

inline uint binOf(IN(Bins) bins, uint cell) { return bins.firstBins.at[cell / tileCells] + cell % tileCells; }

inline ParticleRange particlesInBins(IN(Bins) bins, uint first, uint count) {
  ParticleRange range = {bins.starts.at[first], bins.starts.at[first + count]};
  return range;
}

inline ParticleRange particlesOfCell(IN(Bins) bins, uint cell) {
  return particlesInBins(bins, binOf(bins, cell), 1u);
}

/// Any cell may be asked for.
inline ParticleRange particlesIn(IN(Bins) bins, ivec3 cell) {
  return particlesOfCell(bins, cellIndex(bins.grid, cell));
}

/// When a kernel has an item for each layer along z of each tile that holds particles.
inline ParticleRange particlesOfLayer(IN(Bins) bins, uint item) {
  return particlesInBins(bins, tileCells + 64u * item, 64u);
}

END_KERNELS

#endif
