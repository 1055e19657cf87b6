#include "liquid/row_set.h"

#include "liquid/grid_layout.h"
#include "liquid/row_set_kernels.h"

namespace meniscus {

RowSet::RowSet(Device& device, const Grid& grid, uint components)
    : device_(&device),
      grid_(grid),
      components_(components),
      set_(device, grid.fieldSize / rowLength),
      fields_(allocateField(device, grid, components)) {}

Uints RowSet::freshMarks() {
  set_.clearMarks();
  return set_.marks();
}

void RowSet::commit() {
  device_->run(ClearLeavingRowsArgs{rows(), set_.marks(), fields_, components_, grid_.fieldSize}, rowCount());
  set_.compact();
}

}  // namespace meniscus
