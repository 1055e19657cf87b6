// Density projection (after Kugelstadt, Longva, Thuerey and Bender 2019).
//
// A divergence-free velocity does not stop particles from bunching up or drifting apart, so volume drifts.
// With φ the liquid fraction and φ* the nearest value that φ may have, this solves −∇²ψ = (φ − φ*) / 2 with
// the pressure's matrix, and G2P shifts particles by −∇ψ. Velocities are left alone, so it adds no energy.
#if defined(MENISCUS_LIQUID_PRESSURE_DENSITY_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_PRESSURE_DENSITY_KERNELS_H
#undef MENISCUS_LIQUID_PRESSURE_DENSITY_KERNELS_H
#else
#define MENISCUS_LIQUID_PRESSURE_DENSITY_KERNELS_H
#endif

#include "linear/laplacian.h"

BEGIN_LANE_KERNELS

struct BuildDensityEquationArgs {
  Equation equation;
  Floats fraction;
  Floats openShare;
  Floats openArea;
  Floats pressure;
  float deepPressure;  ///< See `isClearOfSurface`.
  uint unused;
};

/// φ may be from 1 − (1 − φₙ)² up to 1, where φₙ is that of the emptiest neighbour. So the bulk is driven to
/// 1, while the natural fall of φ across a surface, at any slant, is no error. `area` is the open area of all
/// six faces.
inline FloatN densitySource(FloatN fraction, FloatN emptiest, FloatN share, FloatN area) {
  const float sharePerStep = 0.5f;
  const float largestError = 0.5f;
  FloatN least = 1.0f - (1.0f - emptiest) * (1.0f - emptiest);
  FloatN error =
      clamp(fraction - clamp(fraction, least, FloatN(1.0f)), FloatN(-largestError), FloatN(largestError));
  // A sliver's fraction is mostly noise, which its narrow faces would turn into a long shift.
  FloatN volume = where(share > leastOpenShare, min(share, area * (1.0f / 6.0f)), FloatN(0.0f));
  return sharePerStep * error * volume;
}

/// Beside a collider the surface may pass with no cell of air to show it, and liquid at rest must not be
/// drawn into that corner. A cell's pressure tells that it is not so near. Where colliders move,
/// `deepPressure` is zero, or they would only ever spread liquid.
inline MaskN isClearOfSurface(FloatN pressure, float deepPressure) { return abs(pressure) >= deepPressure; }

inline void buildDensityEquation(IN(BuildDensityEquationArgs) args, uint item) {
  IN(Grid) grid = args.equation.matrix.grid;
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  FloatN share = load(args.openShare, cell);
  // Cells inside a collider have φ = 0, which would lift the lower bound from the liquid beside it.
  MaskN isBounded = share > 0.5f && isClearOfSurface(load(args.pressure, cell), args.deepPressure);
  FloatN emptiest = 1.0f;
  FloatN area = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    area += loadSide(grid, args.openArea, axis, cell, 0) + loadSide(grid, args.openArea, axis, cell, 1);
    UNROLL for (int side = 0; side < 2; ++side) {
      MaskN isSolid = isBounded && loadSide(grid, args.openArea, axis, cell, side) < 1e-6f;
      FloatN neighbour = loadCell(grid, args.fraction, cell, acrossFace(axis, side));
      emptiest = min(emptiest, where(isSolid, FloatN(1.0f), neighbour));
    }
  }
  storeRightSide(args.equation, cell, densitySource(load(args.fraction, cell), emptiest, share, area));
}
WIDE_LANE_KERNEL(buildDensityEquation, BuildDensityEquationArgs, 10)

END_LANE_KERNELS

#endif
