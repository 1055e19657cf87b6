// Pockets in the pressure equation.
//
// With P a pocket's pressure, P₀ that of the last step, V its volume and c = V / (γ (P₀ + atmosphere) Δt τ),
//
//   Σ a (P − pₙ) / θ + c (P − P₀) = (inflow + growth) / τ     over its faces toward liquid.
//
// Each of its cells has a row of the matrix, and the solve keeps their values equal, so those rows add up to
// this one. Moving solids and free bodies then meet air as they meet liquid, and the multigrid sees it.
#if defined(MENISCUS_LIQUID_AIR_POCKET_EQUATION_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_AIR_POCKET_EQUATION_KERNELS_H
#undef MENISCUS_LIQUID_AIR_POCKET_EQUATION_KERNELS_H
#else
#define MENISCUS_LIQUID_AIR_POCKET_EQUATION_KERNELS_H
#endif

#include "linear/laplacian.h"
#include "liquid/level_set/free_surface.h"
#include "liquid/pressure/density_kernels.h"
#include "liquid/step_state.h"

BEGIN_LANE_KERNELS

/// Between a pocket's cells. It changes no answer, only the preconditioner.
const float couplingInAir = 8.0f;

struct CouplePocketsArgs {
  Equation equation;
  Floats fraction;
  Floats openArea;
  Floats velocity;
  Floats inletFlux;  ///< Read if hasInletFlux.
  Floats compliance;
  Floats source;
  StepLengths step;
  vec3 gravity;
  uint hasInletFlux;
};

/// After `buildPressureEquation`, which has taken all air for the atmosphere.
inline void couplePockets(IN(CouplePocketsArgs) args, uint item) {
  IN(Laplacian) matrix = args.equation.matrix;
  IN(Grid) grid = matrix.grid;
  uint cell = cellOfItem(matrix.rows, item);
  FloatN compliance = load(args.compliance, cell);
  FloatN nearby = compliance;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    nearby += loadCell(grid, args.compliance, cell, -axisStep(axis)) +
              loadCell(grid, args.compliance, cell, axisStep(axis));
  }
  if (inAllLanes(nearby == 0.0f)) return;

  float kickDuration = args.step.at[0].kickDuration;
  FloatN depth = depthAt(load(args.fraction, cell));
  MaskN isPocket = compliance > 0.0f;
  FloatN diagonal = compliance;
  FloatN dirichlet = load(matrix.dirichlet, cell);
  FloatN inflow = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    UNROLL for (int side = 0; side < 2; ++side) {
      FloatN area = loadSide(grid, args.openArea, axis, cell, side);
      FloatN otherDepth = depthAt(loadCell(grid, args.fraction, cell, acrossFace(axis, side)));
      MaskN touchesPocket = isPocket || loadCell(grid, args.compliance, cell, acrossFace(axis, side)) > 0.0f;
      MaskN isWet = max(depth, otherDepth) > leastDepth;
      FloatN coupling = where(isWet, area / surfaceDistance(max(depth, otherDepth), min(depth, otherDepth)),
                              couplingInAir * area);
      uint face = faceIndex(grid, axis, cell);
      if (side == 0)
        store(matrix.couplings, face, where(touchesPocket, coupling, load(matrix.couplings, face)));
      diagonal += coupling;
      dirichlet -= where(touchesPocket, min(coupling, 2.0f * area), FloatN(0.0f));
      FloatN flux = where(
          isWet, area * (loadSide(grid, args.velocity, axis, cell, side) + args.gravity[axis] * kickDuration),
          FloatN(0.0f));
      if (args.hasInletFlux != 0u) flux += loadSide(grid, args.inletFlux, axis, cell, side);
      inflow += side == 0 ? flux : -flux;
    }
  }
  store(matrix.diagonal, cell, where(isPocket, diagonal, load(matrix.diagonal, cell)));
  store(matrix.dirichlet, cell, where(isPocket, compliance, max(dirichlet, FloatN(0.0f))));
  store(args.equation.rightSide, cell,
        where(isPocket, inflow * (1.0f / kickDuration) + load(args.source, cell),
              load(args.equation.rightSide, cell)));
}
WIDE_LANE_KERNEL(couplePockets, CouplePocketsArgs, 5)

struct CorrectDensitySourcesArgs {
  Equation equation;
  Floats compliance;
  Floats density;
  Floats fraction;
  Floats openShare;
};

inline void correctDensitySources(IN(CorrectDensitySourcesArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  MaskN isPocket = load(args.compliance, cell) > 0.0f;
  FloatN density = load(args.density, cell);
  MaskN isVoid = load(args.fraction, cell) == filledVoid;
  if (inAllLanes(!(isPocket || isVoid))) return;
  FloatN closing = densitySource(density, FloatN(1.0f), load(args.openShare, cell),
                                 load(args.equation.matrix.diagonal, cell));
  storeRightSide(args.equation, cell,
                 where(isPocket, FloatN(0.0f), where(isVoid, closing, load(args.equation.rightSide, cell))));
}
WIDE_LANE_KERNEL(correctDensitySources, CorrectDensitySourcesArgs, 1)

END_LANE_KERNELS

#endif
