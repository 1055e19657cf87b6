// Pressure projection, with cut cells (Batty, Bertails and Bridson 2007) and a ghost-fluid free surface
// (Gibou et al. 2002).
//
// With u* the velocity after forces, a the open share of a face and q the flux of colliders through it, each
// liquid cell has
//
//   Σ a (p − pₙ) / θ = −Σ (a u* + q)·n / Δt + δ / Δt     over its six faces, and then   u = u* − Δt (pₙ − p)
//   / θ.
//
// δ is `divergenceOfStraightMoves`. θ is 1 toward a liquid neighbour. Toward air it is the distance to the
// surface, and pₙ is 0. Pressure is kinematic and in cells: pascals over density and over the cell's side
// squared.
#if defined(MENISCUS_LIQUID_PRESSURE_PRESSURE_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_PRESSURE_PRESSURE_KERNELS_H
#undef MENISCUS_LIQUID_PRESSURE_PRESSURE_KERNELS_H
#else
#define MENISCUS_LIQUID_PRESSURE_PRESSURE_KERNELS_H
#endif

#include "linear/laplacian.h"
#include "liquid/level_set/free_surface.h"
#include "liquid/step_state.h"
#include "liquid/transfer/known_faces.h"

BEGIN_LANE_KERNELS

#ifndef MENISCUS_SIMD
struct MarkLiquidRowsArgs {
  Uints activeRows;
  Floats fraction;
  Uints marks;
  float leastFraction;
};

inline void markLiquidRows(IN(MarkLiquidRowsArgs) args, uint item) {
  uint row = args.activeRows.at[item];
  float fullest = 0.0f;
  for (uint cell = 0u; cell < rowLength; ++cell)
    fullest = max(fullest, args.fraction.at[cellOfRow(row, cell)]);
  if (fullest > args.leastFraction) args.marks.at[row] = 1u;
}
KERNEL(markLiquidRows, MarkLiquidRowsArgs, 3)
#endif

struct CopyFacesArgs {
  Grid grid;
  Uints rows;
  Floats source;
  Floats target;
};

inline void copyFaces(IN(CopyFacesArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.grid, axis, cell);
    store(args.target, face, load(args.source, face));
  }
}
WIDE_LANE_KERNEL(copyFaces, CopyFacesArgs, 2)

struct BuildPressureEquationArgs {
  Equation equation;
  Floats fraction;
  Floats openArea;
  Floats transferred;
  Floats velocity;   ///< With tension and viscosity.
  Floats inletFlux;  ///< Read if hasInletFlux.
  StepLengths step;
  vec3 gravity;
  uint hasInletFlux;
};

/// Of component `axis`, along another axis, at the cell's centre.
inline FloatN crossDerivative(IN(Grid) grid, Floats velocity, uint cell, int axis, int along) {
  ivec3 step = axisStep(along);
  return 0.25f * ((loadFace(grid, velocity, axis, cell, step) - loadFace(grid, velocity, axis, cell, -step)) +
                  (loadFace(grid, velocity, axis, cell, axisStep(axis) + step) -
                   loadFace(grid, velocity, axis, cell, axisStep(axis) - step)));
}

/// Particles move in straight lines, which keep volume if det(1 + Δt ∇u) = 1. To second order that is ∇·u =
/// −Δt I₂, with I₂ the second invariant of ∇u. A projection to ∇·u = 0 would lose energy in proportion to the
/// step, as projecting a pendulum's velocity on its circle does; this is the counterpart of SHAKE (Ryckaert
/// et al. 1977).
inline FloatN divergenceOfStraightMoves(IN(Grid) grid, Floats velocity, uint cell, float duration) {
  const float mostPerStep = 0.25f;  // Beyond this the series is no guide.
  FloatN sum = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    int next = (axis + 1) % 3;
    sum +=
        (loadSide(grid, velocity, axis, cell, 1) - loadSide(grid, velocity, axis, cell, 0)) *
            (loadSide(grid, velocity, next, cell, 1) - loadSide(grid, velocity, next, cell, 0)) -
        crossDerivative(grid, velocity, cell, axis, next) * crossDerivative(grid, velocity, cell, next, axis);
  }
  return clamp(-duration * sum, FloatN(-mostPerStep / duration), FloatN(mostPerStep / duration));
}

inline void buildPressureEquation(IN(BuildPressureEquationArgs) args, uint item) {
  IN(Grid) grid = args.equation.matrix.grid;
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  uint ahead = cellAhead(args.equation.matrix.rows, item);
  prefetchField(grid, args.openArea, 3, ahead);
  prefetchField(grid, args.velocity, 3, ahead);
  prefetchField(grid, args.equation.matrix.couplings, 3, ahead);

  float kickDuration = args.step.at[0].kickDuration;
  FloatN depth = depthAt(load(args.fraction, cell));
  MaskN isLiquid = depth > leastDepth;
  FloatN diagonal = 0.0f;
  FloatN dirichlet = 0.0f;
  FloatN inflow = 0.0f;
  FloatN openArea = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    UNROLL for (int side = 0; side < 2; ++side) {
      FloatN area = where(isLiquid, loadSide(grid, args.openArea, axis, cell, side), FloatN(0.0f));
      FloatN otherDepth = depthAt(loadCell(grid, args.fraction, cell, acrossFace(axis, side)));
      MaskN isCoupled = otherDepth > leastDepth;
      FloatN toAir = where(isCoupled, FloatN(0.0f), area / surfaceDistance(depth, otherDepth));
      FloatN coupling = where(isCoupled, area, FloatN(0.0f));
      if (side == 0) store(args.equation.matrix.couplings, faceIndex(grid, axis, cell), coupling);
      diagonal += coupling + toAir;
      openArea += area;
      // A coarse centre is never as close to the surface as a fine one can be.
      dirichlet += min(toAir, 2.0f * area);
      FloatN flux =
          area * (loadSide(grid, args.velocity, axis, cell, side) + args.gravity[axis] * kickDuration);
      if (args.hasInletFlux != 0u) flux += loadSide(grid, args.inletFlux, axis, cell, side);
      inflow += side == 0 ? flux : -flux;
    }
  }
  if (!inAllLanes(!isLiquid))
    inflow += openArea * (1.0f / 6.0f) *
              divergenceOfStraightMoves(grid, args.transferred, cell, args.step.at[0].duration);
  store(args.equation.matrix.diagonal, cell, diagonal);
  store(args.equation.matrix.dirichlet, cell, dirichlet);
  store(args.equation.rightSide, cell, where(diagonal > 0.0f, inflow * (1.0f / kickDuration), FloatN(0.0f)));
}
WIDE_LANE_KERNEL(buildPressureEquation, BuildPressureEquationArgs, 30)

/// Between a cell and the one below it along an axis.
struct FaceLink {
  MaskN isWet;       ///< Whether the face is open and touches a liquid cell.
  FloatN perLength;  ///< 1 / θ.
};

inline FaceLink linkAcross(IN(Grid) grid, Floats fraction, Floats openArea, int axis, uint cell,
                           FloatN ownDepth) {
  FloatN lowDepth = depthAt(loadCell(grid, fraction, cell, -axisStep(axis)));
  FloatN deeper = max(lowDepth, ownDepth);
  FloatN shallower = min(lowDepth, ownDepth);
  FaceLink link = {deeper > leastDepth && load(openArea, faceIndex(grid, axis, cell)) > 0.0f,
                   where(shallower > leastDepth, FloatN(1.0f), 1.0f / surfaceDistance(deeper, shallower))};
  return link;
}

struct ApplyPressureArgs {
  Grid grid;
  Uints rows;
  Floats fraction;
  Floats openArea;
  Floats pressure;

  Floats transferred;
  Floats forced;  ///< The transferred velocity, with any tension and viscosity.
  Floats velocity;
  Floats change;  ///< Written if hasChange.

  StepLengths step;
  vec3 gravity;
  uint hasChange;
};

/// Subtracts the pressure gradient. Faces that touch no liquid cell become unknown, for extrapolation to
/// fill.
inline void applyPressure(IN(ApplyPressureArgs) args, uint item) {
  uint ahead = cellAhead(args.rows, item);
  prefetchField(args.grid, args.openArea, 3, ahead);
  prefetchField(args.grid, args.forced, 3, ahead);
  prefetchField(args.grid, args.velocity, 3, ahead);

  uint cell = cellOfItem(args.rows, item);
  float kickDuration = args.step.at[0].kickDuration;
  FloatN highDepth = depthAt(load(args.fraction, cell));
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.grid, axis, cell);
    ivec3 low = -axisStep(axis);
    FaceLink link = linkAcross(args.grid, args.fraction, args.openArea, axis, cell, highDepth);
    FloatN change =
        kickDuration *
        (args.gravity[axis] -
         (load(args.pressure, cell) - loadCell(args.grid, args.pressure, cell, low)) * link.perLength);
    FloatN forced = load(args.forced, face);
    store(args.velocity, face, knownWhere(link.isWet, forced + change));
    if (args.hasChange != 0u)
      store(args.change, face, knownWhere(link.isWet, change + (forced - load(args.transferred, face))));
  }
}
WIDE_LANE_KERNEL(applyPressure, ApplyPressureArgs, 25)

struct FindShiftArgs {
  Grid grid;
  Uints rows;
  Floats fraction;
  Floats openArea;
  Floats potential;
  Floats shift;
};

/// The same gradient, of the potential in density_kernels.h.
inline void findShift(IN(FindShiftArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  FloatN depth = depthAt(load(args.fraction, cell));
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    FaceLink link = linkAcross(args.grid, args.fraction, args.openArea, axis, cell, depth);
    FloatN shift = (loadCell(args.grid, args.potential, cell, -axisStep(axis)) - load(args.potential, cell)) *
                   link.perLength;
    store(args.shift, faceIndex(args.grid, axis, cell),
          where(link.isWet, clamp(shift, FloatN(-0.5f), FloatN(0.5f)), FloatN(0.0f)));
  }
}
WIDE_LANE_KERNEL(findShift, FindShiftArgs, 12)

END_LANE_KERNELS

#endif
