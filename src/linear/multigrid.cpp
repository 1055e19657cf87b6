#include "linear/multigrid.h"

#include <algorithm>
#include <span>
#include "linear/coarse_cycle_kernels.h"

namespace meniscus {
namespace {

enum Field : uint { diagonal, solution, lastingFields };
enum PassingField : uint { couplings = 0, rightSide = 3, scratch };
constexpr uint fieldCount = lastingFields + Multigrid::passingFields;

}  // namespace

Multigrid::Multigrid(Device& device, const Tiles& tiles, uint extraFields, TileArray workspace)
    : device_(&device),
      workspace_(std::move(workspace)),
      bulk_(tiles.allocateList(tileCells / 16)),
      noBulk_(tiles.allocateList(tileCells / 16)) {
  levels_.emplace_back(device, tiles, (workspace_ ? uint{lastingFields} : fieldCount) + extraFields);
}

Floats Multigrid::extraField(uint number) const {
  return finestRows().field((workspace_ ? uint{lastingFields} : fieldCount) + number);
}

Equation Multigrid::equationOn(std::size_t level) const {
  const RowSet& set = levels_[level];
  const auto passing = [&](uint field) {
    return level == 0 && workspace_ ? workspace_.floats(field) : set.field(lastingFields + field);
  };
  // The Dirichlet term shares the solution's field: `coarsen` reads it before any cycle writes there.
  return {{set.grid(), set.rows(), passing(couplings), set.field(diagonal), set.field(solution),
           level == 0 ? bulk_ : noBulk_},
          passing(rightSide),
          set.field(solution),
          passing(scratch)};
}

void Multigrid::coarsen(Dirichlet dirichlet) {
  if (dirichlet == Dirichlet::boundary)
    device_->run(FindBulkArgs{.matrix = finest().matrix}, finestRows().pairCount());
  for (std::size_t level = 1; level < finestRows().tiles().levels(); ++level) {
    if (level == levels_.size()) levels_.emplace_back(*device_, levels_.back().tiles().coarser(), fieldCount);
    const Laplacian fine = equationOn(level - 1).matrix;
    const Laplacian coarse = equationOn(level).matrix;
    RowSet& rows = levels_[level];
    device_->run(MarkParentRowsArgs{.fine = fine, .marks = rows.marks()}, levels_[level - 1].rowCount());
    rows.commit();
    device_->run(
        CoarsenCouplingsArgs{
            .fine = fine, .coarse = coarse, .dirichletShare = dirichlet == Dirichlet::mass ? 1 : 0.5f},
        rows.cellCount());
    device_->run(SumDiagonalArgs{.matrix = coarse}, rows.cellCount());
  }
  chainSmallLevels();
}

void Multigrid::chainSmallLevels() {
  // Small enough for one workgroup to make a pass in about the time of a dispatch. Not tuned on a GPU.
  constexpr uint mostCells = 1024;
  const Tiles& tiles = finestRows().tiles();
  const auto mostCellsOn = [&](int level) {
    const ivec3 box = ((tiles.table().cells().size - 1) >> level) + 1;
    return std::min(countOf({ivec3(0), box}),
                    double(tiles.table().size()) * max(tileCells >> 2 * min(level, 3), rowLength));
  };
  firstChained_ = 1;
  while (firstChained_ + 1 < tiles.levels() && mostCellsOn(int(firstChained_)) > mostCells) ++firstChained_;

  std::vector<MultigridLevel> chained;
  for (std::size_t level = firstChained_; level < tiles.levels(); ++level)
    chained.push_back({equationOn(level), levels_[level].rowCount().counter});
  if (!std::ranges::equal(std::as_bytes(std::span(chained)), std::as_bytes(std::span(chained_))))
    device_->replace(storedChain_, chained_ = std::move(chained));
}

void Multigrid::cycleFrom(std::size_t level, Floats products) {
  if (level == firstChained_)
    return device_->run(CycleCoarseLevelsArgs{.levels = storedChain_, .count = uint(chained_.size())},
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
