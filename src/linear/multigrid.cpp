#include "linear/multigrid.h"

#include "grid/grid_layout.h"
#include "linear/coarse_cycle_kernels.h"

namespace meniscus {
namespace {

enum Field : uint { couplings = 0, diagonal = 3, rightSide, solution, scratch, fieldCount };

}  // namespace

Multigrid::Multigrid(Device& device, const Grid& grid, uint extraFields) : device_(&device) {
  levels_.emplace_back(device, grid, fieldCount + extraFields);
  for (int side = max(grid.size.x, max(grid.size.y, grid.size.z)); side > 4; side = (side + 1) / 2) {
    levels_.emplace_back(device, coarserGrid(levels_.back().grid()), fieldCount);
  }
  chainSmallLevels();
}

Floats Multigrid::extraField(uint number) const { return finestRows().field(fieldCount + number); }

Equation Multigrid::equationOn(std::size_t level) const {
  const RowSet& set = levels_[level];
  // The Dirichlet term shares the solution's field: `coarsen` reads it before any cycle writes there.
  return {{set.grid(), set.rows(), set.field(couplings), set.field(diagonal), set.field(solution)},
          set.field(rightSide),
          set.field(solution),
          set.field(scratch)};
}

void Multigrid::layOut(const Grid& strip) {
  Grid second = levels_[1].grid();
  second.low -= (strip.low - finestRows().grid().low) / 2;
  levels_[1] = RowSet(*device_, second, fieldCount);
  finestRows().layOut(strip);
  chainSmallLevels();
}

void Multigrid::coarsen(Dirichlet dirichlet) {
  for (std::size_t level = 1; level < levels_.size(); ++level) {
    const Laplacian fine = equationOn(level - 1).matrix;
    const Laplacian coarse = equationOn(level).matrix;
    RowSet& rows = levels_[level];
    device_->run(MarkParentRowsArgs{.fine = fine, .coarse = coarse.grid, .marks = rows.marks()},
                 levels_[level - 1].rowCount());
    rows.commit(coarserRegion(fine.grid, levels_[level - 1].region()));
    device_->run(
        CoarsenCouplingsArgs{
            .fine = fine, .coarse = coarse, .dirichletShare = dirichlet == Dirichlet::mass ? 1 : 0.5f},
        rows.cellCount());
    device_->run(SumDiagonalArgs{.matrix = coarse}, rows.cellCount());
  }
}

void Multigrid::chainSmallLevels() {
  // Small enough for one workgroup to make a pass in about the time of a dispatch. Not tuned on a GPU.
  constexpr uint mostCells = 1024;
  std::vector<MultigridLevel> chained;
  for (std::size_t level = 1; level < levels_.size(); ++level) {
    if (volumeOf(levels_[level].grid().size) <= mostCells)
      chained.push_back({equationOn(level), levels_[level].rowCount().counter});
  }
  chained_ = device_->store(chained);
}

void Multigrid::cycleFrom(std::size_t level, Floats products) {
  if (level + chained_.size() == levels_.size())
    return device_->run(CycleCoarseLevelsArgs{.levels = chained_, .count = uint(chained_.size())},
                        chainMembers);
  const Equation fine = equationOn(level);
  const Count cells = levels_[level].cellCount();
  device_->run(sweepFromScratch(fine, boldSweep), cells);
  const Equation coarse = equationOn(level + 1);
  device_->run(FindResidualArgs{.equation = fine}, cells);
  device_->run(RestrictResidualArgs{.fine = fine, .coarse = coarse}, levels_[level + 1].cellCount());
  cycleFrom(level + 1, {});
  device_->run(AddCorrectionArgs{.fine = fine, .coarse = coarse}, cells);
  device_->run(sweepToScratch(fine, boldSweep), cells);
  if (products.at == nullptr) return device_->run(sweepFromScratch(fine, gentleSweep), cells);
  device_->run(SweepAndMultiplyArgs{.sweep = sweepFromScratch(fine, gentleSweep), .products = products},
               cells);
}

}  // namespace meniscus
