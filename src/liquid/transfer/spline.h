// The quadratic B-spline that carries everything between particles and the grid.
#if defined(MENISCUS_LIQUID_TRANSFER_SPLINE_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_TRANSFER_SPLINE_H
#undef MENISCUS_LIQUID_TRANSFER_SPLINE_H
#else
#define MENISCUS_LIQUID_TRANSFER_SPLINE_H
#endif

#include "kernel/lanes.h"

BEGIN_LANE_KERNELS

inline FloatN splineWeight(FloatN offset) {
  FloatN outer = max(1.5f - abs(offset), FloatN(0.0f));
  FloatN inner = max(0.5f - abs(offset), FloatN(0.0f));
  return 0.5f * outer * outer - 1.5f * inner * inner;
}

/// The two axes across `axis`, in rising order.
inline int firstAcross(int axis) { return axis == 0 ? 1 : 0; }
inline int secondAcross(int axis) { return axis == 2 ? 1 : 2; }

/// A component's own axis, and then those two.
inline ivec3 componentAxes(int axis) { return ivec3(axis, firstAcross(axis), secondAcross(axis)); }

/// The weights, along one axis, of all the nodes that can matter anywhere in one cell.
struct CellWeights {
  FloatN within;      ///< Where in the cell, in [0, 1).
  FloatN centres[3];  ///< Of the nodes at -0.5, 0.5 and 1.5.
  FloatN faces[4];    ///< Of the nodes at -1, 0, 1 and 2.
};

inline CellWeights weightsInCell(FloatN within) {
  CellWeights weights;
  weights.within = within;
  weights.centres[0] = 0.5f * (1.0f - within) * (1.0f - within);
  weights.centres[2] = 0.5f * within * within;
  weights.centres[1] = 1.0f - weights.centres[0] - weights.centres[2];
  FloatN below = max(0.5f - within, FloatN(0.0f));
  FloatN above = max(within - 0.5f, FloatN(0.0f));
  weights.faces[0] = 0.5f * below * below;
  weights.faces[3] = 0.5f * above * above;
  // The weights sum to one, and their mean position is `within`.
  weights.faces[2] = within + weights.faces[0] - 2.0f * weights.faces[3];
  weights.faces[1] = 1.0f - weights.faces[0] - weights.faces[2] - weights.faces[3];
  return weights;
}

END_LANE_KERNELS

#endif
