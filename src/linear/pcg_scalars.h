// PCG's scalars, which stay on the device so that iterations can be queued without waiting for them.
#ifndef MENISCUS_LINEAR_PCG_SCALARS_H
#define MENISCUS_LINEAR_PCG_SCALARS_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// The norms are those by which the system measures convergence.
struct SolveState {
  float squaredRightSide;
  float squaredResidual;
  uint iterations;
};
BUFFER(SolveStates, SolveState)

/// Of two dot products.
struct Quotient {
  Floats numerator;
  Floats denominator;
};

inline float valueOf(IN(Quotient) quotient) {
  return quotient.denominator.at[0] > 0.0f ? quotient.numerator.at[0] / quotient.denominator.at[0] : 0.0f;
}

/// One move along the search direction.
struct LineSearch {
  Quotient alpha;
  SolveStates state;
  float squaredTolerance;
  uint iteration;  ///< 0 for the search along the guess.
};

inline bool isUnconverged(float squaredRightSide, float squaredResidual, float squaredTolerance) {
  return squaredResidual > squaredTolerance * squaredRightSide;
}

/// α, or zero once the tolerance is met, so that iterations queued beyond that change nothing. Item 0 counts
/// the iteration.
inline float takeAlpha(IN(LineSearch) search, uint item) {
  float squaredRightSide = search.state.at[0].squaredRightSide;
  float squaredResidual = search.iteration == 0u ? squaredRightSide : search.state.at[0].squaredResidual;
  bool moves = isUnconverged(squaredRightSide, squaredResidual, search.squaredTolerance);
  if (item == 0u && (moves || search.iteration == 0u)) search.state.at[0].iterations = search.iteration;
  return moves ? valueOf(search.alpha) : 0.0f;
}

END_KERNELS

#endif
