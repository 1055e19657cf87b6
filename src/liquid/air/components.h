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
};

/// Further components count as open.
const uint componentsPerTile = 16u;

/// A tally sums the cells of one component within a chunk of `order`.
const uint cellsPerChunk = 128u;
const uint termsPerSum = 8u;

inline uint cellsIn(IN(Components) set, uint number) {
  return set.starts.at[number + 1u] - set.starts.at[number];
}

inline uint cellInOrder(IN(Components) set, uint place) { return cellOfItem(set.rows, set.order.at[place]); }

/// The first and the end place of the components' cells in a chunk.
inline uvec2 placesOfChunk(IN(Components) set, uint chunk) {
  uint end = set.rowCount.at[0] * rowLength;
  uint first = min(chunk, end / cellsPerChunk + 1u) * cellsPerChunk;
  return uvec2(max(first, set.starts.at[1]), min(first + cellsPerChunk, end));
}

inline uint tallyIndex(uint chunk, uint number, uint term) { return (chunk + number) * termsPerSum + term; }

/// A kernel whose items are chunks calls this for each place in turn.
inline void addToTally(IN(Components) set, uint place, uint number, uint term, float value) {
  uint index = tallyIndex(place / cellsPerChunk, number, term);
  bool isFirst = place % cellsPerChunk == 0u || place == set.starts.at[number];
  set.tallies.at[index] = isFirst ? value : set.tallies.at[index] + value;
}

/// After `Labelling::sumTallies`.
inline float sumOver(IN(Components) set, uint number, uint term) {
  return set.sums.at[number * termsPerSum + term];
}

END_KERNELS

#endif
