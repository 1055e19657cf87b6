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
#include "meniscus/error.h"

namespace meniscus {

/// A system owns its vectors and the passes over them, so that it can fuse those as suits its matrix. Most
/// passes also find a dot product.
class PcgSystem {
 public:
  virtual ~PcgSystem() = default;

  /// r = b, and its squared norm; then d = x, x = 0, and r·d.
  virtual void start(const DotProduct& norm, const DotProduct& alongGuess) = 0;
  /// z, and r·z. On entry the terms are as `advance` left them.
  virtual void precondition(const DotProduct& dot) = 0;
  /// d = z + β d.
  virtual void updateDirection(Quotient beta) = 0;
  /// Ad, and d·Ad.
  virtual void applyMatrix(const DotProduct& dot) = 0;
  /// x += α d and r -= α Ad, with α from `takeAlpha`; and last of all, the squared norm of r.
  virtual void advance(const LineSearch& search, const DotProduct& dot) = 0;
};

struct PcgSettings {
  float tolerance = 0;  ///< Of the residual's norm, relative to the right side's.
  uint mostIterations = 0;
};

struct SolveResult {
  uint iterations = 0;
  float relativeResidual = 0;  ///< Above the tolerance if the iterations ran out.
};

/// The residual is not finite. On a GPU, the next wait after the solve throws it.
class SolveError : public SimulationError {
 public:
  SolveError() : SimulationError("the flow became unstable") {}
};

class Pcg {
 public:
  /// `state` must outlive this.
  Pcg(Device& device, const Tiles& tiles, const PcgSettings& settings, SolveStates state);

  void setTolerance(float tolerance) { settings_.tolerance = tolerance; }

  /// Waits for no device, so `system` must stay as it is until something does. Throws SolveError.
  void solve(PcgSystem& system);
  /// Asks for `result` with the next wait. Does nothing if that has been done.
  void readBackResult() const;
  /// Of the last solve. Waits, unless something has since `readBackResult`.
  SolveResult result() const;

 private:
  void repeatInStep(const DeviceLoop& loop);
  void iterate(PcgSystem& system, uint iteration);
  void searchLine(PcgSystem& system, uint iteration, Floats numerator);

  Device* device_;
  PcgSettings settings_;
  SolveStates state_;
  TileArray terms_;
  Buffer<float> dots_;
  std::shared_ptr<const DeviceLoop> loop_;
  mutable std::optional<Readback<SolveState>> outcome_{Readback<SolveState>({SolveState{}})};
};

}  // namespace meniscus
