// Union-find over the sheltered cells (Komura 2015). A cell's node is its place in the list of rows, counted
// from 1, which does not depend on where its tile is stored. A parent is a lower node, so the root is the
// least of its component whatever the order of the threads. Node 0 is the root of all that is open.
#ifndef MENISCUS_LIQUID_AIR_LABELLING_KERNELS_H
#define MENISCUS_LIQUID_AIR_LABELLING_KERNELS_H

#include "geometry/shape_sdf.h"
#include "grid/exchange_kernels.h"
#include "liquid/air/components.h"
#include "liquid/air/sky_kernels.h"

BEGIN_KERNELS

inline bool isPassable(IN(Passage) passage, uint cell) {
  return passage.throughLiquid != 0u || !isLiquidAt(passage.fraction.at[cell]);
}

struct Forest {
  Uints nodes;    ///< On cells.
  Uints parents;  ///< By node.
};

inline uint rootOfNode(Uints parents, uint node) {
  uint first = atomicRead(parents.at[node]);
  uint root = first;
  for (uint last = node; root != last; root = atomicRead(parents.at[root])) last = root;
  if (root < first) atomicMin(parents.at[node], root);
  return root;
}

inline uint rootOf(IN(Forest) forest, uint cell) { return rootOfNode(forest.parents, forest.nodes.at[cell]); }

inline void unite(IN(Forest) forest, uint cell, uint otherCell) {
  uint one = rootOf(forest, cell);
  uint other = rootOf(forest, otherCell);
  while (one != other) {
    uint high = max(one, other);
    other = min(one, other);
    uint before = atomicMin(forest.parents.at[high], other);
    one = before == high ? other : rootOfNode(forest.parents, before);
  }
}

struct PlantRootsArgs {
  Passage passage;
  Uints rows;
  Forest forest;
  Shapes drains;
  Floats solidDistance;  ///< Read if hasSolids.
  uint hasSolids;
  uint openSides;  ///< A bit for each Side.
  uint lids;       ///< Sides that are open to air alone.
  uint unused;
};

inline bool isVented(IN(PlantRootsArgs) args, uint index, ivec3 cell) {
  const float drainReach = 1.5f;  // Of the void that a drain leaves in liquid.
  uint sides = args.openSides | (isVentAt(args.passage, args.passage.fraction.at[index]) ? args.lids : 0u);
  // Where there are no tiles is the atmosphere, unless a solid may be in the way.
  bool isClear = args.hasSolids == 0u || args.solidDistance.at[index] > 0.6f;
  UNROLL for (int side = 0; side < 6; ++side) {
    ivec3 outward = acrossFace(side / 2, side % 2);
    if (isInRegion(args.passage.domain, cell + outward)
            ? isClear && !isStored(neighbourOf(args.passage.grid, index, outward))
            : (sides >> uint(side) & 1u) != 0u)
      return true;
  }
  return args.drains.count > 0u && nearestShape(args.drains, cellCentre(cell)).distance < drainReach;
}

inline void plantRoots(IN(PlantRootsArgs) args, uint item) {
  IN(Passage) passage = args.passage;
  uint index = cellOfItem(args.rows, item);
  args.forest.nodes.at[index] = 0u;
  args.forest.parents.at[item + 1u] = 0u;
  if (!isPassable(passage, index)) return;
  ivec3 cell = cellAt(passage.grid, index);
  if (isInRegion(passage.domain, cell) && float(cell.y) < passage.skyline.at[columnOf(index)] &&
      hasOpenFace(passage.grid, passage.openArea, index) && !isVented(args, index, cell)) {
    args.forest.nodes.at[index] = item + 1u;
    args.forest.parents.at[item + 1u] = item + 1u;
  }
}
KERNEL(plantRoots, PlantRootsArgs, 8)

struct UniteNeighboursArgs {
  Passage passage;
  Uints rows;
  Forest forest;
};

/// A cell that is known to be open does nothing: each of its neighbours that is not will join it.
inline void uniteNeighbours(IN(UniteNeighboursArgs) args, uint item) {
  IN(Grid) grid = args.passage.grid;
  uint cell = cellOfItem(args.rows, item);
  UNROLL for (int face = 0; face < 6; ++face) {
    uint parent = atomicRead(args.forest.parents.at[item + 1u]);
    if (parent == 0u) return;
    uint other = neighbourOf(grid, cell, acrossFace(face / 2, face % 2));
    if (atomicRead(args.forest.parents.at[args.forest.nodes.at[other]]) != parent && isStored(other) &&
        isPassable(args.passage, other) &&
        faceValue(grid, args.passage.openArea, face / 2, cell, (face % 2) * axisStep(face / 2)) > 0.0f)
      unite(args.forest, cell, other);
  }
}
KERNEL(uniteNeighbours, UniteNeighboursArgs, 15)

/// Some cells beside a border between ranks; see Halo::cellsWithin.
struct BorderCells {
  Forest forest;
  Uints places;
};

inline uint borderCell(IN(BorderCells) border, uint item) {
  uint place = border.places.at[item / 8u];
  return place >= isRow ? place - isRow + item % 8u : place + item % 8u * rowLength;
}

struct PlantGhostsArgs {
  BorderCells ghosts;
  uint firstNode;
};

/// A ghost whose owner has given it a node gets one here, after those of the rank's own cells.
inline void plantGhosts(IN(PlantGhostsArgs) args, uint item) {
  uint cell = borderCell(args.ghosts, item);
  if (args.ghosts.forest.nodes.at[cell] == 0u) return;
  args.ghosts.forest.nodes.at[cell] = args.firstNode + item;
  args.ghosts.forest.parents.at[args.firstNode + item] = args.firstNode + item;
}
KERNEL(plantGhosts, PlantGhostsArgs, 1)

struct FindBorderRootsArgs {
  BorderCells border;
  Uints roots;
};

inline void findBorderRoots(IN(FindBorderRootsArgs) args, uint item) {
  args.roots.at[item] = rootOf(args.border.forest, borderCell(args.border, item));
}
KERNEL(findBorderRoots, FindBorderRootsArgs, 2)

struct FlagRootsArgs {
  Uints parents;
  Uints flags;  ///< By item.
};

inline void flagRoots(IN(FlagRootsArgs) args, uint item) {
  args.flags.at[item] = args.parents.at[item + 1u] == item + 1u ? 1u : 0u;
}
KERNEL(flagRoots, FlagRootsArgs, 1)

struct CountComponentsArgs {
  Uints rowCount;
  Uints tileCount;
  Uints rootsBefore;  ///< By item.
  Uints numberCount;  ///< Out, with number 0.
};

inline void countComponents(IN(CountComponentsArgs) args, uint only) {
  args.numberCount.at[only] =
      min(args.rootsBefore.at[args.rowCount.at[0] * rowLength], componentsPerTile * args.tileCount.at[0]) +
      1u;
}
KERNEL(countComponents, CountComponentsArgs, 1)

struct KeyCellsArgs {
  Components set;
  Passage passage;
  Forest forest;
  Uints rootsBefore;
  Uints numberCount;
  Uints keys;
};

inline void keyCells(IN(KeyCellsArgs) args, uint item) {
  uint cell = cellOfItem(args.set.rows, item);
  uint root = rootOf(args.forest, cell);
  uint number = root != 0u && isPassable(args.passage, cell) ? args.rootsBefore.at[root - 1u] + 1u : 0u;
  if (number >= args.numberCount.at[0]) number = 0u;
  args.keys.at[item] = number;
  if (args.set.numbers.at[cell] != number) args.set.numbers.at[cell] = number;  // Most pages stay untouched.
}
KERNEL(keyCells, KeyCellsArgs, 2)

struct FlagRunsArgs {
  Components set;
};

/// Into `runsBefore`, to be scanned.
inline void flagRuns(IN(FlagRunsArgs) args, uint place) {
  bool isFirst = place == args.set.starts.at[1];
  if (place > args.set.starts.at[1]) {
    uint cell = cellInOrder(args.set, place);
    uint last = cellInOrder(args.set, place - 1u);
    isFirst = cell / tileCells != last / tileCells || args.set.numbers.at[cell] != args.set.numbers.at[last];
  }
  args.set.runsBefore.at[place] = isFirst ? 1u : 0u;
}
KERNEL(flagRuns, FlagRunsArgs, 1)

struct ListRunsArgs {
  Components set;
};

inline void listRuns(IN(ListRunsArgs) args, uint place) {
  uint next = args.set.runsBefore.at[place + 1u];
  if (next != args.set.runsBefore.at[place]) args.set.runStarts.at[next - 1u] = place;
  if (place + 1u == args.set.rowCount.at[0] * rowLength) args.set.runStarts.at[next] = place + 1u;
}
KERNEL(listRuns, ListRunsArgs, 1)

struct SumTalliesArgs {
  Components set;
  uint terms;
};

inline void sumTallies(IN(SumTalliesArgs) args, uint number) {
  uint first = args.set.starts.at[number];
  uint end = args.set.starts.at[number + 1u];
  uvec2 chunks = number > 0u && first < end
                     ? uvec2(chunkOfPlace(args.set, first), chunkOfPlace(args.set, end - 1u) + 1u)
                     : uvec2(0u);
  for (uint term = 0u; term < args.terms; ++term) {
    float sum = 0.0f;
    for (uint chunk = chunks.x; chunk < chunks.y; ++chunk)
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
