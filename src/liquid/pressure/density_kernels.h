// The density correction (after Kugelstadt et al. 2019): a shift of the particles, found with the pressure's
// matrix, that restores their volume and leaves their velocity alone.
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
  uint solidsMove;
};

/// A cell may hold anything from full down to what its emptiest neighbour makes plausible. So crowded
/// liquid spreads and frothy liquid gathers, while a clean surface at any slant is left alone.
inline void buildDensityEquation(IN(BuildDensityEquationArgs) args, uint item) {
  const float sharePerStep = 0.5f;
  const float largestError = 0.5f;
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  FloatN share = load(args.openShare, cell);
  // A solid that passes for air keeps liquid beside it at rest, but lets it only spread and never gather.
  // Moving solids pump it up that way, so with them roomy cells look past closed faces.
  float roomyShare = args.solidsMove != 0u ? 0.5f : farAway;
  FloatN emptiest = 1.0f;
  FloatN area = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint stride = args.equation.matrix.grid.stride[axis];
    uint face = faceIndex(args.equation.matrix.grid, axis, cell);
    area += load(args.openArea, face) + load(args.openArea, face + stride);
    UNROLL for (uint side = 0u; side < 2u; ++side) {
      MaskN isSolid = share > roomyShare && load(args.openArea, face + side * stride) < 1e-6f;
      FloatN neighbour = load(args.fraction, cell + 2u * side * stride - stride);
      emptiest = min(emptiest, where(isSolid, FloatN(1.0f), neighbour));
    }
  }
  FloatN least = 1.0f - (1.0f - emptiest) * (1.0f - emptiest);
  FloatN fraction = load(args.fraction, cell);
  FloatN error =
      clamp(fraction - clamp(fraction, least, FloatN(1.0f)), FloatN(-largestError), FloatN(largestError));
  // A sliver's fraction is mostly noise, which its narrow faces would turn into a long shift.
  FloatN volume = where(share > leastOpenShare, min(share, area * (1.0f / 6.0f)), FloatN(0.0f));
  storeRightSide(args.equation, cell, sharePerStep * error * volume);
}
LANE_KERNEL(buildDensityEquation, BuildDensityEquationArgs, 10)

END_LANE_KERNELS

#endif
