#pragma once

#include "device/index_set.h"
#include "liquid/grid.h"

namespace meniscus {

/// The rows of a grid on which some work is done, and fields that are zero everywhere else.
class RowSet {
 public:
  RowSet(Device& device, const Grid& grid, uint components);

  /// The field that starts at this component.
  Floats field(uint component) const { return fields_.from(std::size_t{component} * grid_.fieldSize); }

  /// Starts a change: a kernel then marks every row that belongs, and `commit` follows.
  Uints freshMarks();
  void commit();

  const Grid& grid() const { return grid_; }
  Uints rows() const { return set_.members(); }
  Uints marks() const { return set_.marks(); }
  Count rowCount() const { return set_.count(); }
  Count cellCount() const { return set_.count(rowLength); }

 private:
  Device* device_;
  Grid grid_;
  uint components_;
  IndexSet set_;
  Buffer<float> fields_;
};

}  // namespace meniscus
