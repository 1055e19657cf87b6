// Velocity extrapolation (Bridson 2015, chapter 4): values for the faces that G2P reads but that the
// projection does not reach. In air, each pass gives an unknown face the mean of its known neighbours. Behind
// the domain's walls the normal velocity is mirrored, which is free slip.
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
  int components;
};

inline void extrapolateLayer(IN(ExtrapolateLayerArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  for (int component = 0; component < args.components; ++component) {
    uint face = faceIndex(args.grid, component, cell);
    FloatN own = load(args.before, face);
    if (inAllLanes(own != 0.0f)) {
      store(args.after, face, own);
      continue;
    }
    FloatN sum = 0.0f;
    FloatN known = 0.0f;
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      FloatN low = loadFace(args.grid, args.before, component, cell, -axisStep(axis));
      FloatN high = loadFace(args.grid, args.before, component, cell, axisStep(axis));
      sum += low + high;
      known +=
          where(low != 0.0f, FloatN(1.0f), FloatN(0.0f)) + where(high != 0.0f, FloatN(1.0f), FloatN(0.0f));
    }
    store(args.after, face, knownOr(own, knownWhere(known > 0.0f, sum / max(known, FloatN(1.0f)))));
  }
}
LANE_KERNEL(extrapolateLayer, ExtrapolateLayerArgs, 15)

/// The projected and extrapolated field, with what it takes to fill its gaps.
struct ExtrapolatedFlow {
  Grid grid;
  Floats velocity;  ///< Three components, and for FLIP three more: the change in this step.
  Floats transferred;
  StepLengths step;
  uint hasChange;
  uint unused;
};

/// Liquid too thin to have pressure just falls.
inline FloatN extrapolatedVelocity(IN(ExtrapolatedFlow) flow, int axis, uint cell) {
  uint face = faceIndex(flow.grid, axis, cell);
  return knownOr(load(flow.velocity, face), load(flow.transferred, face) + flow.step.at[0].gravityKick[axis]);
}

/// Writes a face's final velocity, and for FLIP its change, which includes what a wall took from it.
inline void storeFinalVelocity(IN(ExtrapolatedFlow) flow, Floats target, int axis, uint cell,
                               FloatN removed) {
  FloatN velocity = extrapolatedVelocity(flow, axis, cell) - removed;
  store(target, faceIndex(flow.grid, axis, cell), velocity);
  if (flow.hasChange == 0u) return;
  uint face = faceIndex(flow.grid, 3 + axis, cell);
  // In a wall the change is measured from the particles' own velocity, or it would add up without end.
  store(target, face,
        where(removed != 0.0f, velocity - load(flow.transferred, faceIndex(flow.grid, axis, cell)),
              knownOr(load(flow.velocity, face), FloatN(flow.step.at[0].gravityKick[axis]))));
}

/// The share of the velocity across a wall to remove at a face this deep inside it: all of it on the
/// wall, and more behind, so that the interpolated velocity passes through zero at the wall.
inline FloatN mirroredShare(FloatN depth) { return 1.0f + min(depth, FloatN(1.0f)); }

struct EnforceWallVelocityArgs {
  ExtrapolatedFlow flow;
  Uints rows;
  Floats target;
  Bounds walls;
};

inline void enforceWallVelocity(IN(EnforceWallVelocityArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  vec3 corner = vec3(cellAt(args.flow.grid, cell));
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    FloatN along = axis == 0 ? corner.x + laneNumber() : FloatN(corner[axis]);
    FloatN depth = max(args.walls.low[axis] - along, along - args.walls.high[axis]);
    FloatN removed = where(depth >= 0.0f, mirroredShare(depth) * extrapolatedVelocity(args.flow, axis, cell),
                           FloatN(0.0f));
    storeFinalVelocity(args.flow, args.target, axis, cell, removed);
  }
}
LANE_KERNEL(enforceWallVelocity, EnforceWallVelocityArgs, 12)

END_LANE_KERNELS

#endif
