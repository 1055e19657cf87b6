// Passes the walls' friction, from wall_law_kernels.h, on to the liquid.
#if defined(MENISCUS_LIQUID_FRICTION_IMPULSE_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_FRICTION_IMPULSE_KERNELS_H
#undef MENISCUS_LIQUID_FRICTION_IMPULSE_KERNELS_H
#else
#define MENISCUS_LIQUID_FRICTION_IMPULSE_KERNELS_H
#endif

#include "grid/stencil.h"
#include "liquid/level_set/free_surface.h"
#include "liquid/step_state.h"

BEGIN_LANE_KERNELS

const float karmanConstant = 0.41f;
/// The most cells from a wall that its friction acts on.
const int wallLayerCells = 3;

inline bool isClearOfFriction(IN(Grid) grid, uint cell, int highestBraked) {
  return cellAt(grid, cell).y > highestBraked;
}

/// Layers meet in corners, so their impulses are summed as integers. None moves a cell further in a step
/// than 8.
inline float impulseUnit(StepLengths step) { return 1.0f / (float(1 << 28) * step.at[0].kickDuration); }

inline FloatN impulseOf(FloatN loaded, float unit) { return unit * fromIntegerBits(loaded); }

struct SpreadImpulsesArgs {
  Grid grid;
  Uints rows;
  Floats openArea;
  Floats impulses;  ///< A vector on cells; read it through `impulseOf`.
  Floats velocity;
  Floats change;  ///< Written if hasChange.
  StepLengths step;
  uint hasChange;
  int highestBraked;  ///< The height above which no cell is near a wall.
};

/// A cell's two faces along an axis take its impulse together. A face's mass is its open area; but particles
/// read a sliver as if it were wider.
inline void spreadImpulses(IN(SpreadImpulsesArgs) args, uint item) {
  const float leastMass = 2.0f / 6.0f;
  uint cell = cellOfItem(args.rows, item);
  if (isClearOfFriction(args.grid, cell, args.highestBraked)) return;
  float unit = impulseUnit(args.step);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.grid, axis, cell);
    FloatN low = impulseOf(loadFace(args.grid, args.impulses, axis, cell, -axisStep(axis)), unit);
    FloatN high = impulseOf(load(args.impulses, face), unit);
    if (inAllLanes(low == 0.0f && high == 0.0f)) continue;
    FloatN area = load(args.openArea, face);
    FloatN kick = where(
        area > 0.0f,
        low / max(area + loadFace(args.grid, args.openArea, axis, cell, -axisStep(axis)), FloatN(leastMass)) +
            high / max(area + loadSide(args.grid, args.openArea, axis, cell, 1), FloatN(leastMass)),
        FloatN(0.0f));
    store(args.velocity, face, load(args.velocity, face) + kick);
    if (args.hasChange != 0u) store(args.change, face, load(args.change, face) + kick);
  }
}
WIDE_LANE_KERNEL(spreadImpulses, SpreadImpulsesArgs, 3)

struct MixAboveBedArgs {
  Grid grid;
  Floats openArea;
  Floats fraction;
  Floats pressure;
  Floats impulses;
  Floats velocity;
  Floats change;  ///< Written if hasChange.
  StepLengths step;
  Uints slots;  ///< The tiles', in order.
  int floor;
  uint hasChange;
  uint hasSolids;  ///< Without them the floor is the only bed.
};

/// Between a face and the one below. `diffusion` and `most` are zero outside a column's liquid.
inline void exchangeMomentum(IN(MixAboveBedArgs) args, int axis, uint cell, FloatN diffusion, FloatN most) {
  const float mostDiffusion = 0.4f;  // The mixing is explicit.
  uint upper = faceIndex(args.grid, axis, cell);
  uint lower = faceIndex(args.grid, axis, neighbourOf(args.grid, cell, -axisStep(1)));
  FloatN above = load(args.velocity, upper);
  FloatN below = load(args.velocity, lower);
  FloatN lowerMass = load(args.openArea, lower);
  FloatN upperMass = load(args.openArea, upper);
  FloatN flux =
      clamp(min(diffusion, mostDiffusion * min(lowerMass, upperMass)) * (above - below), -most, most);
  FloatN gain = flux / max(lowerMass, FloatN(1e-10f));
  FloatN loss = flux / max(upperMass, FloatN(1e-10f));
  store(args.velocity, lower, below + gain);
  store(args.velocity, upper, above - loss);
  if (args.hasChange != 0u) {
    store(args.change, lower, load(args.change, lower) + gain);
    store(args.change, upper, load(args.change, upper) - loss);
  }
}

/// Over a bed, eddies of viscosity κ u* y (1 − y / H) carry its stress up through the depth H, which gives a
/// channel its logarithmic profile. The last factor is read from the pressure. The stress is held to the
/// bed's, so waves, which have shear but no eddies, are left alone. An item is a tile's column; the lowest of
/// a stack of tiles goes up it, with its cells' low faces along x and z.
inline void mixAboveBed(IN(MixAboveBedArgs) args, uint item) {
  IN(Grid) grid = args.grid;
  uint cell = cellOfColumn(args.slots, item, 0);
  if (isStored(neighbourOf(grid, cell, -axisStep(1)))) return;
  int bottom = cellAt(grid, cell).y;
  if (args.hasSolids == 0u && bottom > args.floor) return;
  cell = neighbourOf(grid, cell, clamp(args.floor - bottom, 0, tileSide) * axisStep(1));
  float unit = impulseUnit(args.step);
  FloatN braking[2];  // What the bed has taken from the column so far.
  for (int i = 0; i < 2; ++i) braking[i] = 0.0f;
  FloatN layer = 0.0f;  // 0 where there is no bed below.
  FloatN height = 0.0f;
  FloatN bedPressure = 1.0f;
  for (; isStored(cell); cell = neighbourOf(grid, cell, axisStep(1))) {
    MaskN isLiquid = isLiquidAt(load(args.fraction, cell));
    MaskN isBed = isLiquid && loadSide(grid, args.openArea, 1, cell, 0) == 0.0f;
    layer = where(isBed, FloatN(1.0f), where(isLiquid && layer > 0.0f, layer + 1.0f, FloatN(0.0f)));
    if (inAllLanes(layer == 0.0f)) {
      if (args.hasSolids == 0u) return;
      continue;
    }
    FloatN pressure = load(args.pressure, cell);
    MaskN isMixed = layer > float(wallLayerCells);
    if (!inAllLanes(!isMixed)) {
      FloatN stress = where(isMixed, sqrt(braking[0] * braking[0] + braking[1] * braking[1]), FloatN(0.0f));
      FloatN above =
          clamp(0.5f * (pressure + loadCell(grid, args.pressure, cell, -axisStep(1))) / bedPressure,
                FloatN(0.0f), FloatN(1.0f));
      FloatN diffusion = karmanConstant * sqrt(stress * args.step.at[0].kickDuration) * height * above;
      UNROLL for (int i = 0; i < 2; ++i) exchangeMomentum(args, 2 * i, cell, diffusion, stress);
    }
    UNROLL for (int i = 0; i < 2; ++i) {
      braking[i] =
          where(isBed, FloatN(0.0f), braking[i]) +
          where(isMixed, FloatN(0.0f), impulseOf(loadSide(grid, args.impulses, 2 * i, cell, 0), unit));
    }
    height = where(isBed, loadSide(grid, args.openArea, 0, cell, 0), height + 1.0f);
    bedPressure = where(
        isBed, max(1.5f * pressure - 0.5f * loadCell(grid, args.pressure, cell, axisStep(1)), FloatN(1e-10f)),
        bedPressure);
  }
}
LANE_KERNEL(mixAboveBed, MixAboveBedArgs, 30)

END_LANE_KERNELS

#endif
