#pragma once

#include "linear/poisson.h"
#include "liquid/air/labelling.h"

namespace meniscus {

/// Projected PCG: every vector is replaced by its mean over each pocket.
class PocketSystem final : public PcgSystem {
 public:
  /// `compliance` is above zero in the pockets' cells alone.
  PocketSystem(Device& device, PoissonSystem& poisson, const Labelling& labelling, Floats compliance)
      : device_(&device), poisson_(&poisson), labelling_(&labelling), compliance_(compliance) {}

  void start(const DotProduct& norm, const DotProduct& alongGuess) override;
  void precondition(const DotProduct& dot) override;
  void updateDirection(Quotient beta) override { poisson_->updateDirection(beta); }
  void applyMatrix(const DotProduct& dot) override;
  void advance(const LineSearch& search, const DotProduct& dot) override { poisson_->advance(search, dot); }

 private:
  Equation equation() const { return poisson_->multigrid().finest(); }
  void average(Floats field) const;

  Device* device_;
  PoissonSystem* poisson_;
  const Labelling* labelling_;
  Floats compliance_;
};

}  // namespace meniscus
