// A symmetric multigrid V-cycle on aggregated 2×2×2 cells (after McAdams, Sifakis and Teran 2010, and Shao,
// Huang and Michels 2022), as PCG's preconditioner. Each level has two damped Jacobi sweeps on the way down,
// and the same two in reverse on the way up.
//
// Coarse matrices come from summing face weights, so cut cells, thin channels and the free surface carry down
// with no geometry. A sealed region has no Dirichlet term, and drops out once it fits in one cell.
#pragma once

#include <deque>
#include <vector>

#include "grid/row_set.h"
#include "linear/equation.h"

namespace meniscus {

class Multigrid {
 public:
  /// What the finest level needs only from the building of its matrix to its last cycle.
  static constexpr uint passingFields = 5;

  /// The finest level's rows also carry `extraFields` fields for the caller. Its passing fields are those of
  /// `workspace`, if there is one; the caller then keeps them zero outside the rows.
  Multigrid(Device& device, const Tiles& tiles, uint extraFields, TileArray workspace = {});

  /// The caller selects the finest rows and fills in their matrix, and then calls `coarsen`.
  RowSet& finestRows() { return levels_.front(); }
  const RowSet& finestRows() const { return levels_.front(); }
  Equation finest() const { return equationOn(0); }
  Floats extraField(uint number) const;
  /// The Dirichlet term is halved on each level, as the couplings are, unless it is mostly a mass.
  enum class Dirichlet { boundary, mass };
  void coarsen(Dirichlet dirichlet = Dirichlet::boundary);

  /// Approximates the solution for a right side that was set with `storeRightSide`.
  /// `products`, if given, gets the right side times the solution, for each item.
  void cycle(Floats products = {}) { cycleFrom(0, products); }

 private:
  Equation equationOn(std::size_t level) const;
  void chainSmallLevels();
  void cycleFrom(std::size_t level, Floats products);

  Device* device_;
  std::deque<RowSet> levels_;  ///< There may be more than the tiles now need.
  TileArray workspace_;
  TileArray bulk_;
  TileArray noBulk_;  ///< Zeros, for the coarser levels.
  std::size_t firstChained_ = 0;
  std::vector<MultigridLevel> chained_;  ///< The coarsest levels, which one dispatch cycles.
  Buffer<MultigridLevel> storedChain_;
};

}  // namespace meniscus
