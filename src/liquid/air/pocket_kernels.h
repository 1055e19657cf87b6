// The state of each pocket of air, carried from step to step by the cells that stay in it.
//
// A pocket's pressure follows the flow through its surface, adiabatically. That alone would let its volume
// drift, so it also has a mass: the volume that its air would take in the atmosphere. It grows or shrinks,
// slowly, toward the volume that the gas law gives that mass (after Goldade, Aanjaneya and Batty 2020).
#ifndef MENISCUS_LIQUID_AIR_POCKET_KERNELS_H
#define MENISCUS_LIQUID_AIR_POCKET_KERNELS_H

#include "liquid/air/components.h"
#include "liquid/boundary/cut_cell_kernels.h"
#include "liquid/level_set/free_surface.h"
#include "liquid/step_state.h"

BEGIN_KERNELS

const float adiabaticIndex = 1.4f;

/// All on cells, and zero outside pockets, but for `survivors`.
struct PocketFields {
  Floats number;  ///< These two are the whole pocket's.
  Floats mass;
  Floats compliance;  ///< These two are the cell's part of the diagonal and of the right side.
  Floats source;
  Uints survivors;  ///< By number: cells that are still trapped.
};

struct CountSurvivorsArgs {
  Uints rows;
  PocketFields pockets;
  Uints numbers;  ///< The new ones.
};

inline void countSurvivors(IN(CountSurvivorsArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  uint number = uint(args.pockets.number.at[cell]);
  if (number != 0u && args.numbers.at[cell] != 0u) atomicAdd(args.pockets.survivors.at[number], 1u);
}
KERNEL(countSurvivors, CountSurvivorsArgs, 1)

struct ClearSurvivorsArgs {
  Uints rows;
  PocketFields pockets;
  uint mostNumbers;
  uint unused;
};

inline void clearSurvivors(IN(ClearSurvivorsArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  // It may come from a file.
  float number = clamp(args.pockets.number.at[cell], 0.0f, float(args.mostNumbers - 1u));
  if (args.pockets.number.at[cell] != number) args.pockets.number.at[cell] = number;
  if (number != 0.0f) atomicWrite(args.pockets.survivors.at[uint(number)], 0u);
}
KERNEL(clearSurvivors, ClearSurvivorsArgs, 1)

const uint volumeTerm = 0u;
const uint wetFacesTerm = 1u;
const uint dryCellsTerm = 2u;    ///< With no liquid near.
const uint freshCellsTerm = 3u;  ///< That were the atmosphere's.
const uint massTerm = 4u;
const uint pressureTerm = 5u;
const uint pressureWeightTerm = 6u;
const uint pocketTerms = 7u;

struct TallyPocketsArgs {
  Components set;
  CutFields cut;
  PocketFields pockets;
  Floats fraction;
  Floats density;
  Floats pressure;  ///< The last step's.
};

inline float airInCell(IN(TallyPocketsArgs) args, uint cell) {
  return roomOfCell(args.cut, cell) * max(1.0f - args.density.at[cell], 0.0f);
}

/// What each neighbour in air takes of the air in a liquid cell.
inline float airPerNeighbour(IN(TallyPocketsArgs) args, uint cell) {
  float neighbours = 0.0f;
  UNROLL for (int face = 0; face < 6; ++face) {
    float other = cellValue(args.cut.grid, args.fraction, cell, acrossFace(face / 2, face % 2));
    if (!isLiquidAt(other) && isOpenToward(args.cut, cell, face)) neighbours += 1.0f;
  }
  return airInCell(args, cell) / neighbours;
}

inline void tallyPockets(IN(TallyPocketsArgs) args, uint chunk) {
  uvec2 places = placesOfChunk(args.set, chunk);
  for (uint place = places.x; place < places.y; ++place) {
    uint cell = cellInOrder(args.set, place);
    uint number = args.set.numbers.at[cell];
    float volume = airInCell(args, cell);
    float wetFaces = 0.0f;
    for (int face = 0; face < 6; ++face) {
      uint other = neighbourOf(args.cut.grid, cell, acrossFace(face / 2, face % 2));
      if (!isLiquidAt(args.fraction.at[other]) || !isOpenToward(args.cut, cell, face)) continue;
      wetFaces += 1.0f;
      volume += airPerNeighbour(args, other);
    }
    uint before = uint(args.pockets.number.at[cell]);
    float pressure = args.pressure.at[cell];
    // Cells that were liquid decide the pressure only of a void that has just opened.
    float weight = before != 0u ? 1.0f : pressure != 0.0f ? 1e-4f : 0.0f;
    addToTally(args.set, place, number, volumeTerm, volume);
    addToTally(args.set, place, number, wetFacesTerm, wetFaces);
    addToTally(args.set, place, number, dryCellsTerm, args.density.at[cell] < 0.05f ? 1.0f : 0.0f);
    addToTally(args.set, place, number, freshCellsTerm, weight == 0.0f ? 1.0f : 0.0f);
    addToTally(args.set, place, number, massTerm,
               before != 0u ? args.pockets.mass.at[cell] / float(args.pockets.survivors.at[before]) : 0.0f);
    addToTally(args.set, place, number, pressureTerm, weight * pressure);
    addToTally(args.set, place, number, pressureWeightTerm, weight);
  }
}
KERNEL(tallyPockets, TallyPocketsArgs, 100)

struct SettlePocketsArgs {
  Components set;
  PocketFields pockets;
  Floats fraction;
  Floats pressure;
  Uints pressureRows;  ///< Marks.
  Uints anyPocket;
  StepLengths step;
  float atmosphere;
  float relaxationRate;
};

inline void settlePockets(IN(SettlePocketsArgs) args, uint item) {
  const float leastCells = 9.0f;         // The grid cannot hold the shape of a smaller bubble.
  const float mostGrowth = 1.5f;         // A fragment may inherit more than its share.
  const float leastAtmospheres = 0.02f;  // Water boils.
  const float mostAtmospheres = 10.0f;   // Beyond this air is let out, or floats could not resolve gravity.
  uint cell = cellOfItem(args.set.rows, item);
  uint number = args.set.numbers.at[cell];
  // Few of these cells were in a pocket, and on a CPU a page that is only read takes no memory.
  if (args.pockets.number.at[cell] != 0.0f) {
    args.pockets.number.at[cell] = 0.0f;
    args.pockets.mass.at[cell] = 0.0f;
    args.pockets.compliance.at[cell] = 0.0f;
    args.pockets.source.at[cell] = 0.0f;
  }
  if (number == 0u || sumOver(args.set, number, wetFacesTerm) == 0.0f) return;

  float cells = float(cellsIn(args.set, number));
  float volume = max(sumOver(args.set, number, volumeTerm), 0.01f * cells);
  float fresh = sumOver(args.set, number, freshCellsTerm);
  float weight = sumOver(args.set, number, pressureWeightTerm);
  // A few cells without a past are only those that a solid has uncovered.
  bool isNew = fresh > 0.3f * cells;
  float mass = isNew ? farAway : sumOver(args.set, number, massTerm);
  if (sumOver(args.set, number, dryCellsTerm) == 0.0f && (cells < leastCells || mass < 0.25f * volume)) {
    args.fraction.at[cell] = filledVoid;  // The density projection closes it.
    return;
  }

  float gauge = sumOver(args.set, number, pressureTerm) / (weight + (isNew ? fresh : 0.0f));
  float pressure =
      clamp(gauge, (leastAtmospheres - 1.0f) * args.atmosphere, (mostAtmospheres - 1.0f) * args.atmosphere);
  float density = pow(1.0f + pressure / args.atmosphere, 1.0f / adiabaticIndex);
  mass = min(mass, density * volume * (isNew || pressure < gauge ? 1.0f : mostGrowth));
  float growth = args.relaxationRate * (mass / density - volume);
  StepLength step = args.step.at[0];
  float compliance =
      volume / (adiabaticIndex * (args.atmosphere + pressure) * step.duration * step.kickDuration);
  args.pockets.number.at[cell] = float(nameOf(args.set, number));
  args.pockets.mass.at[cell] = mass;
  args.pockets.compliance.at[cell] = compliance / cells;
  args.pockets.source.at[cell] = (compliance * pressure + growth / step.kickDuration) / cells;
  args.pressure.at[cell] = pressure;
  atomicWrite(args.pressureRows.at[rowOf(cell)], 1u);
  atomicWrite(args.anyPocket.at[0], 1u);
}
KERNEL(settlePockets, SettlePocketsArgs, 5)

struct SpreadMeansArgs {
  Components set;
  Floats compliance;
  Floats field;
};

inline void spreadMeans(IN(SpreadMeansArgs) args, uint item) {
  uint cell = cellOfItem(args.set.rows, item);
  if (args.compliance.at[cell] == 0.0f) return;
  uint number = args.set.numbers.at[cell];
  args.field.at[cell] = sumOver(args.set, number, 0u) / float(cellsIn(args.set, number));
}
KERNEL(spreadMeans, SpreadMeansArgs, 1)

END_KERNELS

#endif
