// The pressure equation with cut cells (Batty, Bertails and Bridson 2007) and a ghost-fluid surface.
//
// Pressure is kinematic and in cells: pascals over density and over the cell's side squared.
#if defined(MENISCUS_LIQUID_PRESSURE_PRESSURE_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_PRESSURE_PRESSURE_KERNELS_H
#undef MENISCUS_LIQUID_PRESSURE_PRESSURE_KERNELS_H
#else
#define MENISCUS_LIQUID_PRESSURE_PRESSURE_KERNELS_H
#endif

#include "linear/laplacian.h"
#include "liquid/level_set/free_surface.h"
#include "liquid/transfer/known_faces.h"

BEGIN_LANE_KERNELS

#ifndef MENISCUS_SIMD
struct MarkLiquidRowsArgs {
  Uints activeRows;
  Floats fraction;
  Uints marks;
};

inline void markLiquidRows(IN(MarkLiquidRowsArgs) args, uint item) {
  uint row = args.activeRows.at[item];
  float fullest = 0.0f;
  for (uint cell = 0u; cell < rowLength; ++cell)
    fullest = max(fullest, args.fraction.at[row * rowLength + cell]);
  if (fullest > surfaceFraction) args.marks.at[row] = 1u;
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
LANE_KERNEL(copyFaces, CopyFacesArgs, 2)

struct BuildPressureEquationArgs {
  Equation equation;
  Floats fraction;
  Floats openArea;
  Floats velocity;
  Floats colliderFlux;  ///< Read if hasColliderFlux.
  vec3 gravity;
  float kickDuration;
  uint hasColliderFlux;
};

inline void buildPressureEquation(IN(BuildPressureEquationArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  FloatN depth = depthAt(load(args.fraction, cell));
  MaskN isLiquid = depth > leastDepth;
  FloatN diagonal = 0.0f;
  FloatN dirichlet = 0.0f;
  FloatN inflow = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint stride = args.equation.matrix.grid.stride[axis];
    UNROLL for (uint side = 0u; side < 2u; ++side) {
      uint face = faceIndex(args.equation.matrix.grid, axis, cell + side * stride);
      FloatN area = where(isLiquid, load(args.openArea, face), FloatN(0.0f));
      FloatN otherDepth = depthAt(load(args.fraction, cell + 2u * side * stride - stride));
      MaskN isCoupled = otherDepth > leastDepth;
      FloatN toAir = where(isCoupled, FloatN(0.0f), area / surfaceDistance(depth, otherDepth));
      FloatN coupling = where(isCoupled, area, FloatN(0.0f));
      if (side == 0u) store(args.equation.matrix.couplings, face, coupling);
      diagonal += coupling + toAir;
      // A coarse centre is never as close to the surface as a fine one can be.
      dirichlet += min(toAir, 2.0f * area);
      FloatN flux = area * (load(args.velocity, face) + args.gravity[axis] * args.kickDuration);
      if (args.hasColliderFlux != 0u) flux += load(args.colliderFlux, face);
      inflow += side == 0u ? flux : -flux;
    }
  }
  store(args.equation.matrix.diagonal, cell, diagonal);
  store(args.equation.matrix.dirichlet, cell, dirichlet);
  store(args.equation.rightSide, cell,
        where(diagonal > 0.0f, inflow * (1.0f / args.kickDuration), FloatN(0.0f)));
}
LANE_KERNEL(buildPressureEquation, BuildPressureEquationArgs, 30)

struct ApplyPressureArgs {
  Grid grid;
  Uints rows;
  Floats fraction;
  Floats openArea;
  Floats pressure;
  Floats shiftPotential;
  Floats transferred;
  Floats forced;  ///< The transferred velocity, with any tension and viscosity.
  Floats velocity;
  Floats change;  ///< Written if hasChange.
  Floats shift;
  vec3 gravity;
  float kickDuration;
  uint hasChange;
};

/// Faces that touch no liquid cell become unknown.
inline void applyPressure(IN(ApplyPressureArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  FloatN highDepth = depthAt(load(args.fraction, cell));
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.grid, axis, cell);
    uint low = cell - args.grid.stride[axis];
    FloatN lowDepth = depthAt(load(args.fraction, low));
    FloatN deeper = max(lowDepth, highDepth);
    MaskN isWet = deeper > leastDepth && load(args.openArea, face) > 0.0f;
    FloatN shallower = min(lowDepth, highDepth);
    FloatN perLength = where(shallower > leastDepth, FloatN(1.0f), 1.0f / surfaceDistance(deeper, shallower));
    FloatN change = args.kickDuration *
                    (args.gravity[axis] - (load(args.pressure, cell) - load(args.pressure, low)) * perLength);
    FloatN forced = load(args.forced, face);
    store(args.velocity, face, knownWhere(isWet, forced + change));
    if (args.hasChange != 0u)
      store(args.change, face, knownWhere(isWet, change + (forced - load(args.transferred, face))));
    FloatN shift = (load(args.shiftPotential, low) - load(args.shiftPotential, cell)) * perLength;
    store(args.shift, face, where(isWet, clamp(shift, FloatN(-0.5f), FloatN(0.5f)), FloatN(0.0f)));
  }
}
LANE_KERNEL(applyPressure, ApplyPressureArgs, 25)

END_LANE_KERNELS

#endif
