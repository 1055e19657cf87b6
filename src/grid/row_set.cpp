#include "grid/row_set.h"

#include "grid/row_field_kernels.h"
#include "grid/row_set_kernels.h"

namespace meniscus {

RowSet::RowSet(Device& device, const Tiles& tiles, uint components)
    : device_(&device),
      tiles_(&tiles),
      components_(components),
      marks_(tiles.allocateField(1, rowOf(tileCells))),
      layerStarts_(tiles.allocateList(tileSide)),
      rows_(tiles.allocateList(rowOf(tileCells))),
      sums_(tiles.allocateList(2 * rowLength)),
      count_(device.allocate<uint>(2)),
      fields_(tiles.allocateField(components)) {}

void RowSet::commit() {
  if (tiles_->table().size() == 0) return device_->clear(count_);
  const Count count = tiles_->count(tileSide);
  const MarkedLayers layers{
      .slots = tiles_->order(), .tileCount = count.counter, .marks = marks_, .starts = layerStarts_};
  device_->run(
      SiftRowsArgs{
          .layers = layers, .fields = fields_, .fieldSize = grid().fieldSize, .components = components_},
      count);
  device_->scan(layerStarts_, layerStarts_, count);
  device_->run(ListRowsArgs{.layers = layers, .rows = rows_, .count = count_}, count);
}

void RowSet::clear(Floats fields, uint components) const {
  device_->run(
      ClearFieldsArgs{.grid = grid(), .rows = rows_, .fields = fields, .components = int(components)},
      cellCount());
}

void RowSet::sum(Floats terms, Floats result) const {
  device_->run(SumByTileArgs{.layerStarts = layerStarts_, .terms = terms, .sums = sums_},
               tiles_->count(2 * rowLength));
  device_->reduce(Reduction::sum, sums_, tiles_->count(2 * rowLength), result);
}

}  // namespace meniscus
