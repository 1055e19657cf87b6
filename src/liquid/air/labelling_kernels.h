// Union-find over the sheltered cells (Komura 2015). A cell's parent is a cell of lower index, so the root is
// the least of its component whatever the order of the threads. Index 0 is the root of all that is open.
#ifndef MENISCUS_LIQUID_AIR_LABELLING_KERNELS_H
#define MENISCUS_LIQUID_AIR_LABELLING_KERNELS_H

#include "geometry/shape_sdf.h"
#include "liquid/air/components.h"
#include "liquid/air/sky_kernels.h"

BEGIN_KERNELS

inline bool isPassable(IN(Passage) passage, uint cell) {
  return passage.throughLiquid != 0u || !isLiquidAt(passage.fraction.at[cell]);
}

inline uint rootOf(Uints parents, uint cell) {
  uint first = atomicRead(parents.at[cell]);
  uint root = first;
  for (uint last = cell; root != last; root = atomicRead(parents.at[root])) last = root;
  if (root < first) atomicMin(parents.at[cell], root);
  return root;
}

inline void unite(Uints parents, uint one, uint other) {
  one = rootOf(parents, one);
  other = rootOf(parents, other);
  while (one != other) {
    uint high = max(one, other);
    other = min(one, other);
    uint before = atomicMin(parents.at[high], other);
    one = before == high ? other : rootOf(parents, before);
  }
}

struct PlantRootsArgs {
  Passage passage;
  Uints rows;
  Uints parents;
  Shapes drains;
  uint openSides;  ///< Of the region; a bit for each Side.
  uint lids;       ///< Sides that are open to air alone.
};

inline bool isVented(IN(PlantRootsArgs) args, uint index, ivec3 inRegion) {
  const float drainReach = 1.5f;  // Of the void that a drain leaves in liquid.
  uint sides = args.openSides | (isVentAt(args.passage, args.passage.fraction.at[index]) ? args.lids : 0u);
  for (int side = 0; side < 6; ++side) {
    int last = side % 2 == 0 ? 0 : args.passage.region.size[side / 2] - 1;
    if ((sides >> uint(side) & 1u) != 0u && inRegion[side / 2] == last) return true;
  }
  return args.drains.count > 0u &&
         nearestShape(args.drains, cellCentre(args.passage.region.low + inRegion)).distance < drainReach;
}

inline void plantRoots(IN(PlantRootsArgs) args, uint item) {
  IN(Passage) passage = args.passage;
  uint index = cellOfItem(args.rows, item);
  args.parents.at[index] = 0u;
  if (!isPassable(passage, index)) return;
  ivec3 cell = cellAt(passage.grid, index);
  ivec3 column = cell - passage.columns.low;
  if (isInBox(passage.region.size, cell - passage.region.low) &&
      float(cell.y) < passage.skyline.at[column.x + passage.columns.size.x * column.z] &&
      hasOpenFace(passage.grid, passage.openArea, index) && !isVented(args, index, cell - passage.region.low))
    args.parents.at[index] = index;
}
KERNEL(plantRoots, PlantRootsArgs, 8)

struct UniteNeighboursArgs {
  Passage passage;
  Uints rows;
  Uints parents;
};

/// A cell that is known to be open does nothing: each of its neighbours that is not will join it.
inline void uniteNeighbours(IN(UniteNeighboursArgs) args, uint item) {
  IN(Grid) grid = args.passage.grid;
  uint cell = cellOfItem(args.rows, item);
  UNROLL for (int face = 0; face < 6; ++face) {
    uint parent = atomicRead(args.parents.at[cell]);
    if (parent == 0u) return;
    uint other = neighbourOf(grid, cell, acrossFace(face / 2, face % 2));
    if (atomicRead(args.parents.at[other]) != parent && isPassable(args.passage, other) &&
        faceValue(grid, args.passage.openArea, face / 2, cell, (face % 2) * axisStep(face / 2)) > 0.0f)
      unite(args.parents, cell, other);
  }
}
KERNEL(uniteNeighbours, UniteNeighboursArgs, 15)

struct FlagRootsArgs {
  Components set;
  Uints parents;
  Uints flags;  ///< By item.
};

inline void flagRoots(IN(FlagRootsArgs) args, uint item) {
  uint cell = cellOfItem(args.set.rows, item);
  args.flags.at[item] = args.parents.at[cell] == cell ? 1u : 0u;
}
KERNEL(flagRoots, FlagRootsArgs, 1)

struct NumberRootsArgs {
  Components set;
  Uints parents;
  Uints rootsBefore;  ///< By item.
  Uints numberCount;  ///< Out, with number 0.
  uint mostNumbers;   ///< Further components count as open.
};

inline void numberRoots(IN(NumberRootsArgs) args, uint item) {
  uint items = args.set.rowCount.at[0] * rowLength;
  if (item == 0u) args.numberCount.at[0] = min(args.rootsBefore.at[items] + 1u, args.mostNumbers);
  uint cell = cellOfItem(args.set.rows, item);
  uint number = args.rootsBefore.at[item] + 1u;
  args.set.numbers.at[cell] = args.parents.at[cell] == cell && number < args.mostNumbers ? number : 0u;
}
KERNEL(numberRoots, NumberRootsArgs, 1)

struct KeyCellsArgs {
  Components set;
  Passage passage;
  Uints parents;
  Uints keys;
};

inline void keyCells(IN(KeyCellsArgs) args, uint item) {
  uint cell = cellOfItem(args.set.rows, item);
  uint root = rootOf(args.parents, cell);
  args.keys.at[item] = root != 0u && isPassable(args.passage, cell) ? args.set.numbers.at[root] : 0u;
}
KERNEL(keyCells, KeyCellsArgs, 2)

struct NumberCellsArgs {
  Components set;
  Uints keys;
};

inline void numberCells(IN(NumberCellsArgs) args, uint item) {
  args.set.numbers.at[cellOfItem(args.set.rows, item)] = args.keys.at[item];
}
KERNEL(numberCells, NumberCellsArgs, 1)

struct SumTalliesArgs {
  Components set;
  uint terms;
};

inline void sumTallies(IN(SumTalliesArgs) args, uint number) {
  uint first = args.set.starts.at[number];
  uint end = args.set.starts.at[number + 1u];
  for (uint term = 0u; term < args.terms; ++term) {
    float sum = 0.0f;
    for (uint chunk = first / cellsPerChunk; number > 0u && first < end && chunk * cellsPerChunk < end;
         ++chunk)
      sum += args.set.tallies.at[tallyIndex(chunk, number, term)];
    args.set.sums.at[number * termsPerSum + term] = sum;
  }
}
KERNEL(sumTallies, SumTalliesArgs, 50)

struct TallyFieldArgs {
  Components set;
  Floats field;
};

inline void tallyField(IN(TallyFieldArgs) args, uint chunk) {
  uvec2 places = placesOfChunk(args.set, chunk);
  for (uint place = places.x; place < places.y; ++place) {
    uint cell = cellInOrder(args.set, place);
    addToTally(args.set, place, args.set.numbers.at[cell], 0u, args.field.at[cell]);
  }
}
KERNEL(tallyField, TallyFieldArgs, 20)

END_KERNELS

#endif
