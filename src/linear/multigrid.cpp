#include "linear/multigrid.h"

#include <algorithm>
#include <span>
#include "linear/multigrid_group_kernels.h"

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
  const bool isOnGpu = finestRows().isOnGpu();
  if (dirichlet == Dirichlet::boundary && !isOnGpu)
    device_->run(FindBulkArgs{.matrix = finest().matrix}, finestRows().pairCount());
  const std::size_t count = finestRows().tiles().levels();
  while (levels_.size() < count) levels_.emplace_back(*device_, levels_.back().tiles().coarser(), fieldCount);

  const float dirichletShare = dirichlet == Dirichlet::mass ? 1 : 0.5f;
  firstChained_ = isOnGpu ? firstSmallLevel() : count;
  for (std::size_t level = 1; level < firstChained_; ++level) {
    const Laplacian fine = equationOn(level - 1).matrix;
    const Laplacian coarse = equationOn(level).matrix;
    RowSet& rows = levels_[level];
    device_->run(MarkParentRowsArgs{.fine = fine, .marks = rows.marks()}, levels_[level - 1].rowCount());
    rows.commit();
    device_->run(CoarsenCouplingsArgs{.fine = fine, .coarse = coarse, .dirichletShare = dirichletShare},
                 rows.cellCount());
    device_->run(SumDiagonalArgs{.matrix = coarse}, rows.cellCount());
  }
  if (firstChained_ < count) chainSmallLevels(dirichletShare);
}

std::size_t Multigrid::firstSmallLevel() const {
  // Small enough for one workgroup to make a pass in about the time of a dispatch. Not tuned on a GPU.
  constexpr uint mostCells = 4096;
  const Tiles& tiles = finestRows().tiles();
  const auto mostCellsOn = [&](int level) {
    const ivec3 box = ((tiles.table().cells().size - 1) >> level) + 1;
    return std::min(countOf({ivec3(0), box}),
                    double(tiles.table().size()) * max(tileCells >> 2 * min(level, 3), rowLength));
  };
  std::size_t level = 1;
  while (level + 1 < tiles.levels() && mostCellsOn(int(level)) > mostCells) ++level;
  return level;
}

void Multigrid::chainSmallLevels(float dirichletShare) {
  std::vector<MultigridLevel> chain;
  for (std::size_t level = firstChained_ - 1; level < finestRows().tiles().levels(); ++level)
    chain.push_back({equationOn(level), levels_[level].commitInChain()});
  if (const auto bytes = std::as_bytes(std::span(chain)); !std::ranges::equal(bytes, chained_)) {
    device_->replace(storedChain_, chain);
    chained_.assign(bytes.begin(), bytes.end());
  }
  device_->run(
      CoarsenSmallLevelsArgs{.chain = {storedChain_, uint(chain.size())}, .dirichletShare = dirichletShare},
      1);
}

void Multigrid::cycle(const DotProduct& product) {
  if (finestRows().isOnGpu()) return cycleByTiles(0, product.result);
  cycleInPasses(0, product.terms);
  if (product.terms.at != nullptr) finestRows().sum(product);
}

void Multigrid::cycleInPasses(std::size_t level, Floats products) {
  const Equation fine = equationOn(level);
  const Count cells = levels_[level].cellCount();
  device_->run(sweepFromScratch(fine, boldSweep), cells);
  if (level + 1 < finestRows().tiles().levels()) {
    const Equation coarse = equationOn(level + 1);
    device_->run(FindResidualArgs{.equation = fine}, cells);
    device_->run(RestrictResidualArgs{.fine = fine, .coarse = coarse}, levels_[level + 1].cellCount());
    cycleInPasses(level + 1, {});
    device_->run(AddCorrectionArgs{.fine = fine, .coarse = coarse}, cells);
  }
  device_->run(sweepToScratch(fine, boldSweep), cells);
  if (products.at == nullptr) return device_->run(sweepFromScratch(fine, gentleSweep), cells);
  device_->run(SweepAndMultiplyArgs{.sweep = sweepFromScratch(fine, gentleSweep), .products = products},
               cells);
}

void Multigrid::cycleByTiles(std::size_t level, Floats product) {
  if (level == firstChained_) {
    const uint count = finestRows().tiles().levels() - level;
    return device_->run(CycleSmallLevelsArgs{.chain = {storedChain_.from(1), count}}, 1);
  }
  const RowSet& rows = levels_[level];
  const Equation fine = equationOn(level);
  const Equation coarse = equationOn(level + 1);
  device_->run(DescendTilesArgs{.fine = fine, .coarse = coarse, .rows = rows.byTile()}, rows.tileItems());
  cycleByTiles(level + 1, {});
  device_->run(AscendTilesArgs{.fine = fine,
                               .coarse = coarse,
                               .product = rows.sumInto(product),
                               .hasProduct = product.at != nullptr},
               rows.tileItems());
}

}  // namespace meniscus
