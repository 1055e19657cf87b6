#pragma once

#include <functional>

#include "linear/multigrid.h"
#include "linear/pcg.h"

namespace meniscus {

/// Adds a further symmetric, positive semi-definite term, applied to `values`, to `sums`.
using ExtraTerm = std::function<void(Floats values, Floats sums)>;

/// The multigrid's finest equation, with one V-cycle as its preconditioner (MGPCG). Convergence is measured
/// in the 2-norm, and a solve leaves the residual in the equation's right side.
class PoissonSystem final : public PcgSystem {
 public:
  static constexpr uint workspaceFields = Multigrid::passingFields + 1;

  /// The first fields of `workspace` must be zero when a matrix is built. Others may use them after
  /// `clearWorkspace`. Without one, the system has fields of its own.
  PoissonSystem(Device& device, const Tiles& tiles, const TileArray& workspace)
      : device_(&device), workspace_(workspace), multigrid_(device, tiles, workspace ? 1 : 2, workspace) {}

  /// Leaves the diagonal, the multigrid's solution and the unknown.
  void clearWorkspace() const {
    if (workspace_) rows().clear(workspace_, workspaceFields);
  }

  Multigrid& multigrid() { return multigrid_; }
  const Multigrid& multigrid() const { return multigrid_; }
  /// The answer, which is also the next solve's guess.
  Floats unknown() const { return multigrid_.extraField(0); }
  /// The preconditioner does not see it. It may be empty.
  void setExtraTerm(ExtraTerm term) { extraTerm_ = std::move(term); }

  /// A cell's residual then counts as itself over 1 + `factor` times `field`. With a factor of 0 it counts
  /// whole.
  void discountResiduals(Floats field, float factor) { discount_ = {field, factor}; }

  const RowSet& rows() const { return multigrid_.finestRows(); }
  Count items() const { return rows().cellCount(); }
  void start(const DotProduct& norm, const DotProduct& alongGuess) override;
  void precondition(const DotProduct& dot) override { multigrid_.cycle(dot); }
  void updateDirection(Quotient beta) override;
  void applyMatrix(const DotProduct& dot) override;
  void advance(const LineSearch& search, const DotProduct& dot) override;

 private:
  Floats direction() const {
    return workspace_ ? workspace_.floats(Multigrid::passingFields) : multigrid_.extraField(1);
  }
  /// `Fused` is a GPU's kernel for both.
  template <class Fused, class Pass>
  void runAndSum(const Pass& pass, Floats result);

  Device* device_;
  TileArray workspace_;
  Multigrid multigrid_;
  ExtraTerm extraTerm_;
  std::pair<Floats, float> discount_;
};

}  // namespace meniscus
