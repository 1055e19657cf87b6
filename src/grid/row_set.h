#pragma once

#include "device/device.h"
#include "grid/grid.h"

namespace meniscus {

/// The rows of a grid on which some work is done, and fields that are zero everywhere else.
class RowSet {
 public:
  RowSet(Device& device, const Grid& grid, uint components);

  /// The field that starts at this component.
  Floats field(uint component) const { return fields_.from(std::size_t{component} * grid_.fieldSize); }

  /// Not zero for the set's rows. To change the set, a kernel marks every row that belongs with 1, and
  /// `commit` follows.
  Uints marks() const { return marks_; }
  /// Looks for marks in this region alone.
  void commit(const CellRegion& region);

  /// Keeps the rows that the new grid has, with their fields.
  void layOut(const Grid& grid);

  const Grid& grid() const { return grid_; }
  /// That of the last `commit`.
  const CellRegion& region() const { return region_; }
  Uints rows() const { return rows_; }
  Count rowCount() const { return {count_, 1, uint(rows_.size())}; }
  Count cellCount() const { return {count_, rowLength, uint(rows_.size()) * rowLength}; }

 private:
  Device* device_;
  Grid grid_;
  uint components_;
  CellRegion region_{};
  Buffer<uint> marks_;
  Buffer<uint> lineStarts_;
  Buffer<uint> rows_;
  Buffer<uint> count_;
  Buffer<float> fields_;
};

}  // namespace meniscus
