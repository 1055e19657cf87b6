// Connected components of cells, as kernels read them, and sums over each in a fixed order.
#ifndef MENISCUS_LIQUID_AIR_COMPONENTS_H
#define MENISCUS_LIQUID_AIR_COMPONENTS_H

#include "grid/grid.h"

BEGIN_KERNELS

/// Components are numbered from 1. Number 0 stands for every other cell of the rows.
struct Components {
  Grid grid;
  Uints rows;
  Uints rowCount;
  Uints numbers;  ///< On cells.
  Uints order;    ///< The rows' items, by component.
  Uints starts;   ///< Of each component in `order`.
  Floats tallies;
  Floats sums;
  Uints runsBefore;  ///< These two are read if hasRuns; see `placesOfChunk`.
  Uints runStarts;
  Uints ofAllRanks;  ///< If isSplit, two words for each number: see `nameOf` and `cellsIn`.
  uint hasRuns;
  uint isSplit;
};

/// Further components count as open.
const uint componentsPerTile = 16u;

/// A tally sums the cells of one component within a chunk of `order`. On a GPU that is alone, chunks are of
/// this size. Otherwise each is a run: a component's cells in one tile, which are the same on any number of
/// ranks.
const uint cellsPerChunk = 128u;
const uint termsPerSum = 8u;

/// What all ranks call it.
inline uint nameOf(IN(Components) set, uint number) {
  return set.isSplit != 0u ? set.ofAllRanks.at[2u * number] : number;
}

inline uint cellsIn(IN(Components) set, uint number) {
  if (set.isSplit != 0u) return set.ofAllRanks.at[2u * number + 1u];
  return set.starts.at[number + 1u] - set.starts.at[number];
}

inline uint cellInOrder(IN(Components) set, uint place) { return cellOfItem(set.rows, set.order.at[place]); }

/// The first and the end place of the components' cells in a chunk.
inline uvec2 placesOfChunk(IN(Components) set, uint chunk) {
  if (set.hasRuns != 0u) return uvec2(set.runStarts.at[chunk], set.runStarts.at[chunk + 1u]);
  uint end = set.rowCount.at[0] * rowLength;
  uint first = min(chunk, end / cellsPerChunk + 1u) * cellsPerChunk;
  return uvec2(max(first, set.starts.at[1]), min(first + cellsPerChunk, end));
}

inline uint chunkOfPlace(IN(Components) set, uint place) {
  return set.hasRuns != 0u ? set.runsBefore.at[place + 1u] - 1u : place / cellsPerChunk;
}

inline uint tallyIndex(uint chunk, uint number, uint term) { return (chunk + number) * termsPerSum + term; }

/// A kernel whose items are chunks calls this for each place in turn.
inline void addToTally(IN(Components) set, uint place, uint number, uint term, float value) {
  uint chunk = chunkOfPlace(set, place);
  uint index = tallyIndex(chunk, number, term);
  bool isFirst = place == set.starts.at[number] || chunk != chunkOfPlace(set, place - 1u);
  set.tallies.at[index] = isFirst ? value : set.tallies.at[index] + value;
}

/// After `Labelling::sumTallies`.
inline float sumOver(IN(Components) set, uint number, uint term) {
  return set.sums.at[number * termsPerSum + term];
}

END_KERNELS

#endif
