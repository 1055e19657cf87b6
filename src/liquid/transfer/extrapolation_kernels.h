// Velocity extrapolation (Bridson 2015, chapter 4): values for the faces that G2P reads but that the
// projection does not reach. In air, each pass gives an unknown face the mean of its known neighbours. Behind
// the domain's walls the normal velocity is mirrored, which is free slip; behind a floor with no slip, all of
// it is.
#if defined(MENISCUS_LIQUID_TRANSFER_EXTRAPOLATION_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_TRANSFER_EXTRAPOLATION_KERNELS_H
#undef MENISCUS_LIQUID_TRANSFER_EXTRAPOLATION_KERNELS_H
#else
#define MENISCUS_LIQUID_TRANSFER_EXTRAPOLATION_KERNELS_H
#endif

#include "geometry/bounds.h"
#include "grid/stencil.h"
#include "liquid/step_state.h"
#include "liquid/transfer/known_faces.h"

BEGIN_LANE_KERNELS

struct ExtrapolateLayerArgs {
  Grid grid;
  Uints rows;
  Floats before;
  Floats after;
  uint hasChange;  ///< Three more components, which are known where the velocity is.
  uint isFirst;    ///< Else `after` holds the layer before `before`.
};

inline FloatN sumOfNeighbours(IN(Grid) grid, Floats field, int component, uint cell) {
  FloatN sum = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) sum += loadFace(grid, field, component, cell, -axisStep(axis)) +
                                                     loadFace(grid, field, component, cell, axisStep(axis));
  return sum;
}

inline FloatN knownNeighbours(IN(Grid) grid, Floats field, int component, uint cell) {
  FloatN known = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    UNROLL for (int side = 0; side < 2; ++side) known += where(
        loadFace(grid, field, component, cell, acrossFace(axis, side)) != 0.0f, FloatN(1.0f), FloatN(0.0f));
  }
  return known;
}

inline void extrapolateLayer(IN(ExtrapolateLayerArgs) args, uint item) {
  uint ahead = cellAhead(args.rows, item);
  prefetchField(args.grid, args.before, 3, ahead);
  prefetchField(args.grid, args.after, 3, ahead);

  uint cell = cellOfItem(args.rows, item);
  UNROLL for (int component = 0; component < 3; ++component) {
    uint face = faceIndex(args.grid, component, cell);
    uint changeFace = faceIndex(args.grid, 3 + component, cell);
    if (args.isFirst == 0u && inAllLanes(load(args.after, face) != 0.0f)) continue;
    FloatN own = load(args.before, face);
    FloatN known = knownNeighbours(args.grid, args.before, component, cell);
    MaskN isNew = own == 0.0f && known > 0.0f;
    if (inAllLanes(!isNew)) {
      if (args.isFirst == 0u && inAllLanes(own == 0.0f)) continue;
      store(args.after, face, own);
      if (args.hasChange != 0u && !inAllLanes(own == 0.0f))
        store(args.after, changeFace, load(args.before, changeFace));
      continue;
    }
    FloatN share = 1.0f / max(known, FloatN(1.0f));
    store(args.after, face,
          where(isNew, asKnown(share * sumOfNeighbours(args.grid, args.before, component, cell)), own));
    if (args.hasChange != 0u)
      store(args.after, changeFace,
            where(isNew, asKnown(share * sumOfNeighbours(args.grid, args.before, 3 + component, cell)),
                  load(args.before, changeFace)));
  }
}
WIDE_LANE_KERNEL(extrapolateLayer, ExtrapolateLayerArgs, 15)

/// The projected and extrapolated field, with what it takes to fill its gaps.
struct ExtrapolatedFlow {
  Grid grid;
  Floats velocity;  ///< Three components, and for FLIP three more: the change in this step.
  Floats transferred;
  Floats openShare;
  StepLengths step;
  uint hasChange;
  uint unused;
};

/// Where two boundaries meet the surface, particles read faces that are a layer further. These lie deep in
/// the boundary, and are filled in as they are read.
inline FloatN extrapolatedComponent(IN(ExtrapolatedFlow) flow, int component, uint cell) {
  FloatN own = loadSide(flow.grid, flow.velocity, component, cell, 0);
  if (inAllLanes(own != 0.0f)) return own;
  MaskN isLacking = own == 0.0f && load(flow.openShare, cell) < 0.1f &&
                    loadSide(flow.grid, flow.transferred, component % 3, cell, 0) != 0.0f;
  if (inAllLanes(!isLacking)) return own;
  FloatN known = knownNeighbours(flow.grid, flow.velocity, component, cell);
  return knownOr(
      own, knownWhere(isLacking && known > 0.0f,
                      sumOfNeighbours(flow.grid, flow.velocity, component, cell) / max(known, FloatN(1.0f))));
}

/// Liquid too thin to have pressure just falls.
inline FloatN extrapolatedVelocity(IN(ExtrapolatedFlow) flow, int axis, uint cell) {
  uint face = faceIndex(flow.grid, axis, cell);
  return knownOr(extrapolatedComponent(flow, axis, cell),
                 load(flow.transferred, face) + flow.step.at[0].gravityKick[axis]);
}

/// Writes a face's final velocity, and for FLIP its change, which includes what a wall took from it.
inline void storeFinalVelocity(IN(ExtrapolatedFlow) flow, Floats target, int axis, uint cell,
                               FloatN extrapolated, FloatN removed) {
  FloatN velocity = extrapolated - removed;
  store(target, faceIndex(flow.grid, axis, cell), velocity);
  if (flow.hasChange == 0u) return;
  uint face = faceIndex(flow.grid, 3 + axis, cell);
  // In a wall the change is measured from the particles' own velocity, or it would add up without end.
  store(
      target, face,
      where(removed != 0.0f, velocity - load(flow.transferred, faceIndex(flow.grid, axis, cell)),
            knownOr(extrapolatedComponent(flow, 3 + axis, cell), FloatN(flow.step.at[0].gravityKick[axis]))));
}

/// The share of the velocity across a wall to remove at a face this deep inside it: all of it on the
/// wall, and more behind, so that the interpolated velocity passes through zero at the wall.
inline FloatN mirroredShare(FloatN depth) { return 1.0f + min(depth, FloatN(1.0f)); }

struct EnforceWallVelocityArgs {
  ExtrapolatedFlow flow;
  Uints rows;
  Floats target;
  Floats released;  ///< See release_kernels.h.
  Bounds walls;
  float floorSlip;
};

/// Of the cell inside the wall, which lies at one offset from a face on the wall and at another from the
/// next.
inline FloatN releasedBeside(IN(EnforceWallVelocityArgs) args, uint cell, int axis, FloatN depth, int near,
                             int far) {
  return where(depth < 1.0f, loadCell(args.flow.grid, args.released, cell, near * axisStep(axis)),
               loadCell(args.flow.grid, args.released, cell, far * axisStep(axis)));
}

inline void enforceWallVelocity(IN(EnforceWallVelocityArgs) args, uint item) {
  uint ahead = cellAhead(args.rows, item);
  prefetchField(args.flow.grid, args.flow.velocity, 3 + 3 * int(args.flow.hasChange), ahead);
  prefetchField(args.flow.grid, args.flow.transferred, 3, ahead);

  uint cell = cellOfItem(args.rows, item);
  vec3 corner = vec3(cellAt(args.flow.grid, cell));
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    FloatN along = corner[axis] + laneOffset(axis);
    FloatN belowLow = args.walls.low[axis] - along;
    FloatN depth = max(belowLow, along - args.walls.high[axis]);
    FloatN share = where(corner.y + laneOffset(1) < args.walls.low.y, FloatN(2.0f * (1.0f - args.floorSlip)),
                         FloatN(0.0f));
    // Within the liquid, `target` still holds what the projection gave.
    uint face = faceIndex(args.flow.grid, axis, cell);
    FloatN projected = load(args.target, face);
    if (inAllLanes(depth < 0.0f && share == 0.0f && projected != 0.0f &&
                   projected == load(args.flow.velocity, face)))
      continue;
    FloatN velocity = extrapolatedVelocity(args.flow, axis, cell);
    if (!inAllLanes(depth < 0.0f)) {
      MaskN leaves = where(belowLow >= 0.0f, releasedBeside(args, cell, axis, depth, 0, 1),
                           -releasedBeside(args, cell, axis, depth, -1, -2)) *
                         velocity >
                     0.0f;
      share = where(depth >= 0.0f, where(leaves, FloatN(0.0f), mirroredShare(depth)), share);
    }
    FloatN removed = share * velocity;
    storeFinalVelocity(args.flow, args.target, axis, cell, velocity, removed);
  }
}
WIDE_LANE_KERNEL(enforceWallVelocity, EnforceWallVelocityArgs, 12)

END_LANE_KERNELS

#endif
