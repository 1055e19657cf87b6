// Preconditioned conjugate gradients (PCG) for A x = b, where A is symmetric and positive semi-definite
// (Bridson 2015, chapter 5). With r the residual, d the search direction and M the preconditioner, an
// iteration is
//
//   z = M⁻¹ r,   β = r·z / (the last r·z),   d = z + β d,   α = r·z / d·Ad,   x += α d,   r -= α Ad.
//
// It starts from x = 0 with a line search along the last solve's answer. That is never worse than starting
// from zero, even after an impact.
#pragma once

#include "grid/row_set.h"
#include "linear/pcg_scalars.h"

namespace meniscus {

/// A system owns its vectors and the passes over them, so that it can fuse those as suits its matrix. A pass
/// leaves one term of a dot product in `products` for each item, and the solver sums them.
class PcgSystem {
 public:
  virtual ~PcgSystem() = default;

  /// Its items are their cells.
  virtual const RowSet& rows() const = 0;
  /// r = b. Products: its squared norm.
  virtual void start(Floats products) = 0;
  /// d = x, and then x = 0. Products: r·d.
  virtual void takeGuess(Floats products) = 0;
  /// Products: r·z. On entry they are as `advance` left them.
  virtual void precondition(Floats products) = 0;
  /// d = z + β d.
  virtual void updateDirection(Quotient beta) = 0;
  /// Finds Ad. Products: d·Ad.
  virtual void applyMatrix(Floats products) = 0;
  /// x += α d and r -= α Ad, with α from `takeAlpha`. Products: the squared norm of r.
  virtual void advance(const LineSearch& search, Floats products) = 0;
};

struct PcgSettings {
  float tolerance = 0;  ///< Of the residual's norm, relative to the right side's.
  uint mostIterations = 0;
};

struct SolveResult {
  uint iterations = 0;
  float relativeResidual = 0;  ///< Above the tolerance if the iterations ran out.
};

class Pcg {
 public:
  /// `state` must outlive this.
  Pcg(Device& device, const Tiles& tiles, const PcgSettings& settings, SolveStates state);

  /// Waits for the device at least once.
  SolveResult solve(PcgSystem& system);

 private:
  void iterate(PcgSystem& system, uint iteration);
  void searchLine(PcgSystem& system, uint iteration, Floats numerator);
  void sumProducts(const PcgSystem& system, Floats result);
  float squaredTolerance() const { return settings_.tolerance * settings_.tolerance; }

  Device* device_;
  PcgSettings settings_;
  SolveStates state_;
  TileArray products_;
  Buffer<float> dots_;
  /// A GPU is given as many iterations as the last solve took before the host first looks at the residual.
  bool queuesAhead_;
  uint lastIterations_ = 0;
};

}  // namespace meniscus
