#pragma once

#include <functional>

#include "linear/multigrid.h"

namespace meniscus {

struct SolveResult {
  uint iterations = 0;
  float relativeResidual = 0;  ///< In the 2-norm. Above the tolerance if the iterations ran out.
};

/// Adds a further symmetric, positive semi-definite term, applied to `values`, to `sums`.
using ExtraTerm = std::function<void(Floats values, Floats sums)>;

/// Conjugate gradients on the multigrid's finest equation, with one cycle as the preconditioner.
class ConjugateGradient {
 public:
  ConjugateGradient(Device& device, const Grid& grid);

  Multigrid& multigrid() { return multigrid_; }
  const Multigrid& multigrid() const { return multigrid_; }

  /// The answer, which the next solve starts from.
  Floats unknown() const { return multigrid_.extraField(0); }
  /// Leaves the residual in the equation's right side.
  SolveResult solve(float tolerance, const ExtraTerm& extra);

 private:
  Floats direction() const { return multigrid_.extraField(1); }
  Count cells() const { return multigrid_.finestRows().cellCount(); }
  void sumProducts(Floats result);
  void multiply(Floats left, Floats right, Floats result);
  void iterate(uint iteration, float toleranceSquared, const ExtraTerm& extra);
  void descend(uint descent, Floats alignment, float toleranceSquared, const ExtraTerm& extra);

  Device* device_;
  Multigrid multigrid_;
  Buffer<float> products_;
  Buffer<float> scalars_;
  /// Otherwise as many iterations as the last solve took are queued before the first look at the residual.
  bool isWaitingFree_;
  uint lastIterations_ = 0;
};

}  // namespace meniscus
