// Relaxation zones (Jacobsen, Fuhrman and Fredsøe 2012), on the velocity alone and at a rate (Perić and
// Abdel-Maksoud 2018):
//
//   u ← target + (u − target) exp(−γ b Δt),
//
// where the target is the undisturbed sea, and b rises from 0 at a zone's inner edge to 1 at the side. So
// what is absorbed is whatever the scene has scattered.
#if defined(MENISCUS_LIQUID_SEA_ZONE_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_SEA_ZONE_KERNELS_H
#undef MENISCUS_LIQUID_SEA_ZONE_KERNELS_H
#else
#define MENISCUS_LIQUID_SEA_ZONE_KERNELS_H
#endif

#include "geometry/bounds.h"
#include "grid/stencil.h"
#include "liquid/step_state.h"
#include "sea/wave_motion.h"

BEGIN_LANE_KERNELS

/// A value for each face of a tile's column along y.
struct ColumnOfFaces {
  FloatN at[8];
};

/// The waves' velocity on the faces along `axis`, from the lowest cell of a column.
inline ColumnOfFaces waveVelocityInColumn(IN(Waves) waves, ivec3 cell, int axis) {
  vec3 first = faceCentre(cell, axis);
  FloatN x = first.x + laneOffset(0);
  ColumnOfFaces column;
  for (int height = 0; height < tileSide; ++height)
    column.at[height] = longWaveVelocity(waves, axis, x, first.y + float(height), FloatN(first.z));
  for (uint index = 0u; index < waves.count; ++index) {
    FloatN swing = swingOf(waves, index, axis, x, FloatN(first.z));
    for (int height = 0; height < tileSide; ++height)
      column.at[height] += speedInRow(waves, index, axis, int(2.0f * first.y) + 2 * height) * swing;
  }
  return column;
}

inline bool hasMarkedRow(Uints marks, Uints slots, uint item) {
  uint any = 0u;
  for (int height = 0; height < tileSide; ++height) any |= marks.at[rowOf(cellOfColumn(slots, item, height))];
  return any != 0u;
}

struct RelaxZonesArgs {
  Grid grid;
  Waves waves;
  Uints slots;       ///< The tiles', in order.
  Uints activeRows;  ///< Marks.
  Floats velocity;
  Floats drifts;  ///< By Side: what a river adds to the current there, along its axis.
  StepLengths step;
  Bounds domain;
  float widths[6];  ///< By Side; 0 where there is no zone.
  float rates[6];   ///< At the wall.
};

/// (exp(s^3.5) − 1) / (e − 1), at the share s of the way through a zone.
inline FloatN rampOfZone(FloatN share) {
  FloatN s = clamp(share, FloatN(0.0f), FloatN(1.0f));
  FloatN t = s * s * s * sqrt(s);
  return t * (1.0f + t * (0.5f + t * (1.0f / 6.0f + t * (1.0f / 24.0f)))) * (24.0f / 41.0f);
}

/// An item is a tile's column.
inline void relaxZones(IN(RelaxZonesArgs) args, uint item) {
  ivec3 cell = cellAt(args.grid, cellOfColumn(args.slots, item, 0));
  FloatN rate = 0.0f;
  FloatN drift[3];
  for (int axis = 0; axis < 3; ++axis) drift[axis] = 0.0f;
  for (int side = 0; side < 6; ++side) {
    if (args.widths[side] == 0.0f) continue;
    int axis = side / 2;
    FloatN along = cellCentre(cell)[axis] + laneOffset(axis);
    FloatN inset = side % 2 == 0 ? along - args.domain.low[axis] : args.domain.high[axis] - along;
    FloatN ramp = rampOfZone(1.0f - inset * (1.0f / args.widths[side]));
    rate = max(rate, args.rates[side] * ramp);
    drift[axis] = where(ramp > 0.0f, FloatN(args.drifts.at[side]), drift[axis]);
  }
  if (inAllLanes(rate == 0.0f) || !hasMarkedRow(args.activeRows, args.slots, item)) return;

  FloatN share = 1.0f - decayBy(rate * args.step.at[0].kickDuration);
  for (int axis = 0; axis < 3; ++axis) {
    ColumnOfFaces target = waveVelocityInColumn(args.waves, cell, axis);
    for (int height = 0; height < tileSide; ++height) {
      uint face = faceIndex(args.grid, axis, cellOfColumn(args.slots, item, height));
      store(args.velocity, face, mix(load(args.velocity, face), target.at[height] + drift[axis], share));
    }
  }
}
LANE_KERNEL(relaxZones, RelaxZonesArgs, 100)

struct SampleWavesOnSidesArgs {
  Grid grid;
  Waves waves;
  Uints slots;
  Floats velocity;  ///< Out, on the faces of the sides and on some others.
  CellRegion box;
  uint sides;  ///< A bit for each Side.
};

inline void sampleWavesOnSides(IN(SampleWavesOnSidesArgs) args, uint item) {
  ivec3 cell = cellAt(args.grid, cellOfColumn(args.slots, item, 0));
  ivec3 span = ivec3(int(laneCount), tileSide, 1);
  for (int side = 0; side < 6; ++side) {
    int axis = side / 2;
    int ahead = args.box.low[axis] + side % 2 * args.box.size[axis] - cell[axis];
    if ((args.sides >> uint(side) & 1u) == 0u || ahead < 0 || ahead >= span[axis]) continue;
    ColumnOfFaces column = waveVelocityInColumn(args.waves, cell, axis);
    for (int height = 0; height < tileSide; ++height)
      store(args.velocity, faceIndex(args.grid, axis, cellOfColumn(args.slots, item, height)),
            column.at[height]);
  }
}
LANE_KERNEL(sampleWavesOnSides, SampleWavesOnSidesArgs, 50)

END_LANE_KERNELS

#endif
