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

struct LevelChain;
struct MultigridLevel;

class Multigrid {
 public:
  /// What the finest level needs only from the building of its matrix to its last cycle.
  static constexpr uint passingFields = 5;

  /// The finest level's rows also carry `extraFields` fields for the caller. Its passing fields are those of
  /// `workspace`, if there is one; the caller then keeps them zero outside the rows.
  Multigrid(Device& device, const Tiles& tiles, uint extraFields, TileArray workspace = {});

  /// The caller marks the finest rows and calls `commitRows`; then it fills in their matrix, shares its
  /// couplings, and calls `coarsen`.
  RowSet& finestRows() { return levels_.front(); }
  const RowSet& finestRows() const { return levels_.front(); }
  Equation finest() const { return equationOn(0); }
  Floats extraField(uint number) const;
  /// `commitRows` does this too. Beside other uploads it costs a GPU no dispatch.
  void followTiles();
  /// Of every level.
  void commitRows();
  /// The Dirichlet term is halved on each level, as the couplings are, unless it is mostly a mass.
  enum class Dirichlet { boundary, mass };
  void coarsen(Dirichlet dirichlet = Dirichlet::boundary);

  /// Approximates the solution for a right side that was set with `storeRightSide`.
  /// `product`, if given, is that of the right side and the solution.
  void cycle(const DotProduct& product = {});

 private:
  Equation equationOn(std::size_t level) const;
  std::size_t firstSmallLevel() const;
  LevelChain chainFrom(std::size_t level) const;
  bool isGathered(std::size_t level) const;
  void markParents(std::size_t level);
  void cycleInPasses(std::size_t level, Floats products);
  void cycleByTiles(std::size_t level, Floats product);

  Device* device_;
  std::deque<RowSet> levels_;  ///< There may be more than the tiles now need.
  TileArray workspace_;
  std::vector<TileArray> bulk_;  ///< By level. It stays zero on the coarser ones.
  std::size_t firstChained_ = 0;
  std::vector<std::byte> chained_;      ///< What `storedChain_` holds.
  Buffer<MultigridLevel> storedChain_;  ///< On a GPU, every level.
};

}  // namespace meniscus
