#include "liquid/multigrid.h"

#include "liquid/grid_layout.h"
#include "liquid/multigrid_kernels.h"

namespace meniscus {
namespace {

enum Field : uint { couplings = 0, diagonal = 3, venting, rightSide, solution, scratch, fieldCount };

}  // namespace

Multigrid::Multigrid(Device& device, const Grid& grid, uint extraFields) : device_(&device) {
  levels_.emplace_back(device, grid, fieldCount + extraFields);
  for (int side = max(grid.size.x, max(grid.size.y, grid.size.z)); side > 4; side = (side + 1) / 2) {
    levels_.emplace_back(device, coarserGrid(levels_.back().grid()), fieldCount);
  }
}

Floats Multigrid::extraField(uint number) const { return finestRows().field(fieldCount + number); }

Equation Multigrid::equationOn(std::size_t level) const {
  const RowSet& set = levels_[level];
  return {{set.grid(), set.rows(), set.field(couplings), set.field(diagonal), set.field(venting)},
          set.field(rightSide),
          set.field(solution),
          set.field(scratch)};
}

void Multigrid::coarsen() {
  for (std::size_t level = 1; level < levels_.size(); ++level) {
    const Laplacian fine = equationOn(level - 1).matrix;
    const Laplacian coarse = equationOn(level).matrix;
    RowSet& rows = levels_[level];
    device_->run(MarkParentRowsArgs{fine, coarse.grid, rows.freshMarks()}, levels_[level - 1].rowCount());
    rows.commit();
    device_->run(CoarsenCouplingsArgs{fine, coarse}, rows.cellCount());
    device_->run(SumDiagonalArgs{coarse}, rows.cellCount());
  }
}

void Multigrid::cycle(std::size_t level) {
  const Equation fine = equationOn(level);
  const Count cells = levels_[level].cellCount();
  const auto smooth = [&](Floats before, Floats after, float weight) {
    device_->run(SweepArgs{fine.matrix, fine.rightSide, before, after, weight}, cells);
  };

  smooth(fine.scratch, fine.solution, boldSweep);
  if (level + 1 < levels_.size()) {
    const Equation coarse = equationOn(level + 1);
    device_->run(FindResidualArgs{fine}, cells);
    device_->run(RestrictResidualArgs{fine, coarse}, levels_[level + 1].cellCount());
    cycle(level + 1);
    device_->run(AddCorrectionArgs{fine, coarse}, cells);
  }
  smooth(fine.solution, fine.scratch, boldSweep);
  smooth(fine.scratch, fine.solution, gentleSweep);
}

}  // namespace meniscus
