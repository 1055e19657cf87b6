// Gives each small, free drop its true volume. Smoothing takes from one that is a few cells wide, and the
// ellipsoids add to a smaller one. So its fullest cell adds up the liquid in it, and finds the level of the
// field that encloses as much.
#ifndef MENISCUS_SURFACE_DROP_KERNELS_H
#define MENISCUS_SURFACE_DROP_KERNELS_H

#include "kernel/flags.h"
#include "surface/field_kernels.h"
#include "surface/liquid_view.h"

BEGIN_KERNELS

const float largestShift = 0.75f;
const float shiftUnits = 1e6f;

/// Nodes far out in the air keep their value.
inline vec4 shiftedBy(vec4 values, float shift) {
  return values - shift * clamp(2.0f * (plainValue - values), 0.0f, 1.0f);
}

/// In cells, within a box of them.
inline float volumeAtShift(IN(Field) field, ivec3 low, ivec3 size, float shift) {
  float volume = 0.0f;
  for (uint number = 0u; number < 8u * uint(size.x * size.y * size.z); ++number) {
    ivec3 cell = 2 * low + cellOfBox(2 * size, number);
    uint brick = brickAt(field, cell >> 3);
    uint slot = field.slots.at[brick];
    if (slot == field.slots.at[brick + 1u]) {
      volume += float(field.isFull.at[brick]);
      continue;
    }
    Corners corners = cornersOf(field, slot, cell & 7);
    corners.front = shiftedBy(corners.front, shift);
    corners.back = shiftedBy(corners.back, shift);
    volume += liquidShare(corners);
  }
  return volume / 8.0f;
}

struct MeasureDropsArgs {
  LiquidView liquid;
  Field field;
  Uints rows;
  Uints shifts;     ///< By cell, zero on entry: the shift plus 1, in `shiftUnits`.
  Uints isShifted;  ///< By brick.
};

inline void measureDrops(IN(MeasureDropsArgs) args, uint item) {
  const float empty = 0.004f;
  const int furthest = 7;
  IN(Grid) grid = args.liquid.grid;
  uint own = cellOfItem(args.rows, item);
  float peak = args.liquid.fraction.at[own];
  if (peak < 0.08f) return;
  for (int side = 0; side < 6; ++side) {
    if (cellValue(grid, args.liquid.fraction, own, acrossFace(side >> 1, side & 1)) > peak) return;
  }

  // The box out to the first empty cell each way.
  ivec3 cell = cellAt(grid, own);
  ivec3 low = cell;
  ivec3 high = cell;
  for (int side = 0; side < 6; ++side) {
    ivec3 end = cell;
    for (int steps = 0; args.liquid.fraction.at[cellIndex(grid, end)] > empty; ++steps) {
      if (steps == furthest) return;
      end += acrossFace(side >> 1, side & 1);
    }
    low = min(low, end);
    high = max(high, end);
  }
  ivec3 size = high - low + 1;
  float volume = 0.0f;
  float onSides = 0.0f;
  for (uint number = 0u; number < uint(size.x * size.y * size.z); ++number) {
    ivec3 place = low + cellOfBox(size, number);
    uint other = cellIndex(grid, place);
    float fraction = args.liquid.fraction.at[other];
    if (fraction > peak || (fraction == peak && number < numberInBox(size, cell - low)) ||
        (fraction > 0.03f && args.liquid.openShare.at[other] < 0.9f))
      return;
    volume += fraction;
    if (any(equal(place, low)) || any(equal(place, high))) onSides += fraction;
  }
  // It fades out as other liquid comes near, and as the drop gets large enough to be right.
  float share =
      (1.0f - smoothstep(0.01f, 0.04f, onSides / volume)) * (1.0f - smoothstep(250.0f, 400.0f, volume));
  if (share == 0.0f || volume < 0.3f) return;

  // The radius is nearly linear in the shift, which suits the secant method.
  vec2 shifts = vec2(0.0f);
  vec2 errors = vec2(0.0f);
  for (int attempt = 0; attempt < 4; ++attempt) {
    errors = vec2(
        errors.y,
        pow(volumeAtShift(args.field, low + 1, size - 2, shifts.y) / volume + 1e-9f, 1.0f / 3.0f) - 1.0f);
    if (abs(errors.y) < 0.003f) break;
    float slope = attempt == 0 ? 0.7f : max((errors.y - errors.x) / (shifts.y - shifts.x), 0.2f);
    shifts = vec2(shifts.y, clamp(shifts.y - errors.y / slope, -largestShift, 0.6f * largestShift));
    if (shifts.x == shifts.y) break;
  }
  for (uint number = 0u; number < uint(size.x * size.y * size.z); ++number) {
    ivec3 place = low + cellOfBox(size, number);
    uint other = cellIndex(grid, place);
    if (!isStored(other) || args.liquid.fraction.at[other] <= empty) continue;
    atomicMax(args.shifts.at[other], uint((1.0f + share * shifts.y) * shiftUnits));
    // A node on a cell's low sides may be in the bricks before it too.
    for (int corner = 0; corner < 8; ++corner)
      raiseFlag(args.isShifted, brickAt(args.field, (place - cornerOfCube(corner)) >> 2));
  }
}
KERNEL(measureDrops, MeasureDropsArgs, 10)

struct ShiftDropsArgs {
  Grid grid;
  Field field;
  Uints detailedBricks;
  Uints shifts;
  Uints isShifted;
};

/// An item is a layer of a brick's nodes.
inline void shiftDrops(IN(ShiftDropsArgs) args, uint item) {
  const uint layerNodes = brickNodes / uint(brickNodeSide);
  if (args.isShifted.at[args.detailedBricks.at[item / uint(brickNodeSide)]] == 0u) return;
  for (uint node = item * layerNodes; node < (item + 1u) * layerNodes; ++node) {
    uint units = args.shifts.at[cellIndex(args.grid, nodeOfItem(args.field, args.detailedBricks, node) >> 1)];
    if (units != 0u)
      args.field.nodes.at[node] =
          shiftedBy(vec4(args.field.nodes.at[node]), float(units) / shiftUnits - 1.0f).x;
  }
}
KERNEL(shiftDrops, ShiftDropsArgs, 20)

END_KERNELS

#endif
