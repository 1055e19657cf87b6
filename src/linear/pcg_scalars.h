// PCG's scalars, which stay on the device so that iterations can be queued without waiting for them.
#ifndef MENISCUS_LINEAR_PCG_SCALARS_H
#define MENISCUS_LINEAR_PCG_SCALARS_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// The norms are those by which the system measures convergence.
struct SolveState {
  float squaredRightSide;
  float squaredResidual;
  float mostSquaredResidual;  ///< With the one before, the condition of a DeviceLoop.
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

/// α, or zero for a guess where there is nothing to solve. Item 0 counts the iteration.
inline float takeAlpha(IN(LineSearch) search, uint item) {
  if (item == 0u) search.state.at[0].iterations = search.iteration;
  if (search.iteration > 0u) return valueOf(search.alpha);
  float squaredRightSide = search.state.at[0].squaredRightSide;
  float most = search.squaredTolerance * squaredRightSide;
  // It stays finite, so that a residual which is not never passes for a small one.
  if (item == 0u)
    search.state.at[0].mostSquaredResidual =
        uintBitsToFloat(min(floatBitsToUint(most), floatBitsToUint(3e38f)));
  return squaredRightSide > most ? valueOf(search.alpha) : 0.0f;
}

struct NoteSearchArgs {
  LineSearch search;
};

/// In place of item 0, where there may be no rows.
inline void noteSearch(IN(NoteSearchArgs) args, uint only) { takeAlpha(args.search, only); }
KERNEL(noteSearch, NoteSearchArgs, 1)

END_KERNELS

#endif
