#include "grid/row_set.h"

#include <utility>

#include "grid/grid_layout.h"
#include "grid/row_set_kernels.h"

namespace meniscus {

RowSet::RowSet(Device& device, const Grid& grid, uint components)
    : device_(&device),
      grid_(grid),
      components_(components),
      marks_(device.allocate<uint>(grid.fieldSize / rowLength)),
      lineStarts_(device.allocate<uint>(grid.size.y * grid.size.z + 1)),
      rows_(device.allocate<uint>(volumeOf(grid.size) / rowLength)),
      count_(device.allocate<uint>(1)),
      fields_(allocateField(device, grid, components)) {}

void RowSet::commit(const CellRegion& region) {
  // Rows that leave are in the last region.
  const MarkedLines lines{.grid = grid_,
                          .region = inWholeRows(grid_, mergeRegions(std::exchange(region_, region), region)),
                          .marks = marks_,
                          .starts = lineStarts_};
  const uint lineCount = lines.region.size.y * lines.region.size.z;
  device_->run(SiftRowsArgs{.lines = lines, .fields = fields_, .components = components_}, lineCount);
  device_->scan(lineStarts_, lineStarts_, lineCount);
  device_->run(ListRowsArgs{.lines = lines, .rows = rows_, .count = count_}, lineCount);
}

void RowSet::layOut(const Grid& grid) {
  RowSet moved(*device_, grid, components_);
  device_->run(MoveRowsArgs{.oldGrid = grid_,
                            .newGrid = grid,
                            .oldRows = rows_,
                            .oldFields = fields_,
                            .newFields = moved.fields_,
                            .newMarks = moved.marks_,
                            .components = components_},
               cellCount());
  moved.commit(region_);
  *this = std::move(moved);
}

}  // namespace meniscus
