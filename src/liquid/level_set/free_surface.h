// The free surface, as the level set where the liquid fraction φ is one half.
//
// φ is the particles' density on the grid over the density of full liquid (see `measureFraction`). A flat
// surface at rest lies exactly at φ = ½, so no particle radius has to be tuned for the volume to be right.
// Within a cell of the surface, `depthAt` turns φ into a signed distance for the ghost-fluid condition.
#if defined(MENISCUS_LIQUID_LEVEL_SET_FREE_SURFACE_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_LEVEL_SET_FREE_SURFACE_H
#undef MENISCUS_LIQUID_LEVEL_SET_FREE_SURFACE_H
#else
#define MENISCUS_LIQUID_LEVEL_SET_FREE_SURFACE_H
#endif

#include "kernel/lanes.h"

BEGIN_LANE_KERNELS

const float surfaceFraction = 0.5f;
/// The fraction of a cell that counts as liquid although particles have left it. It is all but never
/// measured.
const float filledVoid = 1.0009765625f;

/// Cells below the surface: the first terms of the inverse of a Gaussian edge of variance 1/3, which is
/// that of the kernel behind the fraction. It levels off at about one cell either way.
inline FloatN depthAt(FloatN fraction) {
  FloatN excess = min(fraction, FloatN(1.0f)) - surfaceFraction;
  FloatN squared = excess * excess;
  return 1.447f * excess * (1.0f + squared * (1.047f + squared * 2.303f));
}

/// For drawing: a point on the surface counts as air, or rounding would make a patchwork of a flat layer.
inline FloatN decidedDepthAt(FloatN fraction) {
  const float leastExcess = 1e-3f;
  return depthAt(
      where(abs(fraction - surfaceFraction) < leastExcess, FloatN(surfaceFraction - leastExcess), fraction));
}

/// A cell has pressure if its centre is deeper than this. A smaller value costs iterations.
const float leastDepth = 0.02f;

inline MaskN isLiquidAt(FloatN fraction) { return depthAt(fraction) > leastDepth; }

/// The liquid's share of a cell-sized box whose centre is this deep.
inline FloatN filledShare(FloatN depth) { return clamp(0.5f + depth, FloatN(0.0f), FloatN(1.0f)); }

/// How far the surface is from the centre of a cell with pressure, towards one without (Gibou et al. 2002).
/// It may lie beyond that cell's centre, so nothing jumps when a cell gains or loses its pressure.
inline FloatN surfaceDistance(FloatN deeper, FloatN shallower) {
  const float furthest = 20.0f;
  return clamp(deeper / max(deeper - shallower, FloatN(1e-6f)), FloatN(leastDepth), FloatN(furthest));
}

END_LANE_KERNELS

#endif
