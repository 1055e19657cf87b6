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
    : device_(&device), workspace_(std::move(workspace)), bulk_{tiles.allocateList(tileCells / 16)} {
  levels_.emplace_back(device, tiles, (workspace_ ? uint{lastingFields} : fieldCount) + extraFields,
                       RowSet::Order::innerFirst);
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
  return {
      {set.grid(), set.rows(), passing(couplings), set.field(diagonal), set.field(solution), bulk_[level]},
      passing(rightSide),
      set.field(solution),
      passing(scratch)};
}

void Multigrid::followTiles() {
  const std::size_t count = finestRows().tiles().levels();
  while (levels_.size() < count) {
    const Tiles& coarser = levels_.back().tiles().coarser();
    levels_.emplace_back(*device_, coarser, fieldCount);
    bulk_.push_back(coarser.allocateList(tileCells / 16));
  }
  firstChained_ = finestRows().usesGroups() ? firstSmallLevel() : count;
  if (!finestRows().usesGroups()) return;

  std::vector<MultigridLevel> chain(count);
  for (std::size_t level = 0; level < count; ++level)
    chain[level] = {equationOn(level), levels_[level].commitInChain()};
  if (const auto bytes = std::as_bytes(std::span(chain)); !std::ranges::equal(bytes, chained_)) {
    device_->replace(storedChain_, chain);
    chained_.assign(bytes.begin(), bytes.end());
  }
}

LevelChain Multigrid::chainFrom(std::size_t level) const {
  return {storedChain_.from(level), uint(finestRows().tiles().levels() - level)};
}

void Multigrid::commitRows() {
  followTiles();
  for (std::size_t level = 0; level < finestRows().tiles().levels(); ++level) {
    if (level > 0) markParents(level);
    if (levels_[level].commitsInChain()) return device_->run(CommitLevelsArgs{.chain = chainFrom(level)}, 1);
    levels_[level].commit();
  }
}

void Multigrid::coarsen(Dirichlet dirichlet) {
  const bool usesGroups = finestRows().usesGroups();
  const bool hasBulk = dirichlet == Dirichlet::boundary;
  if (hasBulk && !usesGroups) device_->run(FindBulkArgs{.matrix = finest().matrix}, finestRows().cellCount());

  const float dirichletShare = dirichlet == Dirichlet::mass ? 1 : 0.5f;
  for (std::size_t level = 1; level < firstChained_; ++level) {
    const Laplacian coarse = equationOn(level).matrix;
    const CoarsenCouplingsArgs coarsening{
        .fine = equationOn(level - 1).matrix, .coarse = coarse, .dirichletShare = dirichletShare};
    const RowSet& rows = levels_[level];
    if (usesGroups) {
      device_->run(CoarsenLevelArgs{.coarsening = coarsening, .findsBulk = hasBulk && level == 1},
                   rows.cellCount());
      continue;
    }
    device_->run(coarsening, rows.cellCount());
    rows.halo().share(coarse.couplings, 3, 1);
    if (isGathered(level)) {
      rows.halo().gather(coarse.couplings, 3);
      rows.halo().gather(coarse.dirichlet, 1);
    }
    device_->run(SumDiagonalArgs{.matrix = coarse}, rows.cellCount());
  }
  if (usesGroups)
    device_->run(CoarsenSmallLevelsArgs{.chain = chainFrom(firstChained_ - 1),
                                        .dirichletShare = dirichletShare,
                                        .findsBulk = hasBulk && firstChained_ == 1},
                 1);
}

bool Multigrid::isGathered(std::size_t level) const {
  return device_->isSplit() && level == Halo::firstWholeLevel;
}

void Multigrid::markParents(std::size_t level) {
  const RowSet& rows = levels_[level];
  if (!isGathered(level))
    return device_->run(MarkParentRowsArgs{.fine = equationOn(level - 1).matrix, .marks = rows.marks()},
                        levels_[level - 1].rowCount());
  std::vector<uint> marks(rowOf(rows.tiles().table().slotCount() * tileCells));
  for (const uint cell : rows.halo().cellsOfTiles()) marks[rowOf(cell)] = 1;
  device_->upload(rows.marks(), marks);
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

void Multigrid::cycle(const DotProduct& product) {
  if (finestRows().usesGroups()) return cycleByTiles(0, product.result);
  cycleInPasses(0, product.terms);
  if (product.terms.at != nullptr) finestRows().sum(product);
}

void Multigrid::cycleInPasses(std::size_t level, Floats products) {
  const Equation fine = equationOn(level);
  const Count cells = levels_[level].cellCount();
  const auto reading = [&](Floats field, const auto& argsOf) {
    levels_[level].runBesideSharing(
        field, [&](uint row, Count items) { device_->run(argsOf(fromRow(fine, row), row), items); });
  };
  reading(fine.scratch, [](const Equation& part, uint) { return sweepFromScratch(part, boldSweep); });
  if (level + 1 < finestRows().tiles().levels()) {
    const Equation coarse = equationOn(level + 1);
    reading(fine.solution, [](const Equation& part, uint) { return FindResidualArgs{.equation = part}; });
    device_->run(RestrictResidualArgs{.fine = fine, .coarse = coarse}, levels_[level + 1].cellCount());
    static_assert(scratch == rightSide + 1);
    if (isGathered(level + 1)) levels_[level + 1].halo().gather(coarse.rightSide, 2);
    cycleInPasses(level + 1, {});
    device_->run(AddCorrectionArgs{.fine = fine, .coarse = coarse}, cells);
  }
  reading(fine.solution, [](const Equation& part, uint) { return sweepToScratch(part, boldSweep); });
  if (products.at == nullptr)
    return reading(fine.scratch,
                   [](const Equation& part, uint) { return sweepFromScratch(part, gentleSweep); });
  reading(fine.scratch, [&](const Equation& part, uint row) {
    return SweepAndMultiplyArgs{.sweep = sweepFromScratch(part, gentleSweep),
                                .products = fromRow(products, row)};
  });
}

void Multigrid::cycleByTiles(std::size_t level, Floats product) {
  if (level == firstChained_) return device_->run(CycleSmallLevelsArgs{.chain = chainFrom(level)}, 1);
  const RowSet& rows = levels_[level];
  const TiledLevel fine{.equation = equationOn(level), .marks = rows.marks()};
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
