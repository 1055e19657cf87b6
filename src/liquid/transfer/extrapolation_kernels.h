// Velocity for the faces that particles read but that pressure does not reach: in air and in walls.
#if defined(MENISCUS_LIQUID_TRANSFER_EXTRAPOLATION_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_TRANSFER_EXTRAPOLATION_KERNELS_H
#undef MENISCUS_LIQUID_TRANSFER_EXTRAPOLATION_KERNELS_H
#else
#define MENISCUS_LIQUID_TRANSFER_EXTRAPOLATION_KERNELS_H
#endif

#include "geometry/bounds.h"
#include "grid/grid.h"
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
    Real own = load(args.before, face);
    if (inAllLanes(own != 0.0f)) {
      store(args.after, face, own);
      continue;
    }
    Real sum = 0.0f;
    Real known = 0.0f;
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      Real low = load(args.before, face - args.grid.stride[axis]);
      Real high = load(args.before, face + args.grid.stride[axis]);
      sum += low + high;
      known += where(low != 0.0f, Real(1.0f), Real(0.0f)) + where(high != 0.0f, Real(1.0f), Real(0.0f));
    }
    store(args.after, face, knownOr(own, knownWhere(known > 0.0f, sum / max(known, Real(1.0f)))));
  }
}
LANE_KERNEL(extrapolateLayer, ExtrapolateLayerArgs, 15)

/// The projected and extrapolated field, with what it takes to fill its gaps.
struct LooseFlow {
  Grid grid;
  Floats velocity;  ///< Three components, and for FLIP three more: the change in this step.
  Floats transferred;
  vec3 gravityKick;
  uint hasChange;
};

/// Liquid too thin to have pressure just falls.
inline Real looseVelocity(IN(LooseFlow) flow, int axis, uint cell) {
  uint face = faceIndex(flow.grid, axis, cell);
  return knownOr(load(flow.velocity, face), load(flow.transferred, face) + flow.gravityKick[axis]);
}

/// Writes a face's final velocity, and for FLIP its change, which includes what a wall took from it.
inline void storeFinalVelocity(IN(LooseFlow) flow, Floats target, int axis, uint cell, Real removed) {
  Real velocity = looseVelocity(flow, axis, cell) - removed;
  store(target, faceIndex(flow.grid, axis, cell), velocity);
  if (flow.hasChange == 0u) return;
  uint face = faceIndex(flow.grid, 3 + axis, cell);
  // In a wall the change is measured from the particles' own velocity, or it would add up without end.
  store(target, face,
        where(removed != 0.0f, velocity - load(flow.transferred, faceIndex(flow.grid, axis, cell)),
              knownOr(load(flow.velocity, face), Real(flow.gravityKick[axis]))));
}

/// The share of the velocity across a wall to remove at a face this deep inside it: all of it on the
/// wall, and more behind, so that the interpolated velocity passes through zero at the wall.
inline Real mirroredShare(Real depth) { return 1.0f + min(depth, Real(1.0f)); }

struct SlideAlongWallsArgs {
  LooseFlow flow;
  Uints rows;
  Floats target;
  Bounds walls;
};

inline void slideAlongWalls(IN(SlideAlongWallsArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  vec3 corner = vec3(cellAt(args.flow.grid, cell));
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    Real along = axis == 0 ? corner.x + laneNumber() : Real(corner[axis]);
    Real depth = max(args.walls.low[axis] - along, along - args.walls.high[axis]);
    Real removed =
        where(depth >= 0.0f, mirroredShare(depth) * looseVelocity(args.flow, axis, cell), Real(0.0f));
    storeFinalVelocity(args.flow, args.target, axis, cell, removed);
  }
}
LANE_KERNEL(slideAlongWalls, SlideAlongWallsArgs, 12)

END_LANE_KERNELS

#endif
