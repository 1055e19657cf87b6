// A symmetric V-cycle on aggregated 2×2×2 cells (after McAdams et al. 2010 and Shao et al. 2022).
//
// Coarse matrices come from summing face weights, so cut cells, thin channels and the free surface carry
// down with no geometry. A sealed region has no Dirichlet term and drops out once it fits in one cell.
#pragma once

#include <vector>

#include "grid/row_set.h"
#include "linear/equation.h"

namespace meniscus {

class Multigrid {
 public:
  /// The finest level's rows also carry `extraFields` fields for the caller.
  Multigrid(Device& device, const Grid& grid, uint extraFields);

  /// The caller selects the finest rows and fills in their matrix, and then calls `coarsen`.
  RowSet& finestRows() { return levels_.front(); }
  const RowSet& finestRows() const { return levels_.front(); }
  Equation finest() const { return equationOn(0); }
  Floats extraField(uint number) const;
  void coarsen();
  /// Moves the finest level to another strip of the first grid. The others stay, so no result changes.
  void layOut(const Grid& strip);

  /// Approximates the solution for a right side that was set with `storeRightSide`.
  /// `products`, if given, gets the right side times the solution, for each item.
  void cycle(Floats products = {}) { cycleFrom(0, products); }

 private:
  Equation equationOn(std::size_t level) const;
  void chainSmallLevels();
  void cycleFrom(std::size_t level, Floats products);

  Device* device_;
  std::vector<RowSet> levels_;
  Buffer<MultigridLevel> chained_;  ///< The coarsest levels, which one dispatch cycles. Never empty.
};

}  // namespace meniscus
