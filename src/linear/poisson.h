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
  /// `clearWorkspace`.
  PoissonSystem(Device& device, const Tiles& tiles, const TileArray& workspace)
      : device_(&device), workspace_(workspace), multigrid_(device, tiles, 1, workspace) {}

  /// Leaves the diagonal, the multigrid's solution and the unknown.
  void clearWorkspace() const { rows().clear(workspace_, workspaceFields); }

  Multigrid& multigrid() { return multigrid_; }
  const Multigrid& multigrid() const { return multigrid_; }
  /// The answer, which is also the next solve's guess.
  Floats unknown() const { return multigrid_.extraField(0); }
  /// The preconditioner does not see it. It may be empty.
  void setExtraTerm(ExtraTerm term) { extraTerm_ = std::move(term); }

  const RowSet& rows() const override { return multigrid_.finestRows(); }
  Count items() const { return rows().cellCount(); }
  void start(Floats products) override;
  void takeGuess(Floats products) override;
  void precondition(Floats products) override { multigrid_.cycle(products); }
  void updateDirection(Quotient beta) override;
  void applyMatrix(Floats products) override;
  void advance(const LineSearch& search, Floats products) override;

 private:
  Floats direction() const { return workspace_.floats(Multigrid::passingFields); }
  void multiply(Floats left, Floats right, Floats products);

  Device* device_;
  TileArray workspace_;
  Multigrid multigrid_;
  ExtraTerm extraTerm_;
};

}  // namespace meniscus
