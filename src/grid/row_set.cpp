#include "grid/row_set.h"

#include "grid/row_field_kernels.h"
#include "grid/row_group_kernels.h"

namespace meniscus {

RowSet::RowSet(Device& device, const Tiles& tiles, uint components)
    : device_(&device),
      tiles_(&tiles),
      components_(components),
      isOnGpu_(device.info().kind != DeviceKind::cpu),
      marks_(tiles.allocateField(1, rowOf(tileCells))),
      layerStarts_(tiles.allocateList(tileSide)),
      rows_(tiles.allocateList(rowOf(tileCells))),
      sums_(tiles.allocateList(2 * rowLength)),
      count_(device.allocate<uint>(2)),
      arrivals_(device.allocate<uint>(1)),
      fields_(tiles.allocateField(components)) {}

CommitRowsArgs RowSet::commitInChain() const {
  const MarkedLayers layers{.slots = tiles_->order(),
                            .tileCount = tiles_->count().counter,
                            .marks = marks_,
                            .starts = layerStarts_};
  return {
      .sift = {.layers = layers, .fields = fields_, .fieldSize = grid().fieldSize, .components = components_},
      .list = {.layers = layers, .rows = rows_, .count = count_}};
}

void RowSet::commit() {
  // One workgroup gets through these in about the time of the dispatches that it saves. Not tuned on a GPU.
  constexpr uint mostTilesInChain = 512;
  if (tiles_->table().size() == 0) return device_->clear(count_);
  const CommitRowsArgs passes = commitInChain();
  if (isOnGpu_ && tiles_->table().size() <= mostTilesInChain) return device_->run(passes, 1);
  const Count layers = tiles_->count(tileSide);
  device_->run(passes.sift, layers);
  device_->scan(layerStarts_, layerStarts_, layers);
  device_->run(passes.list, layers);
}

void RowSet::clear(Floats fields, uint components) const {
  device_->run(
      ClearFieldsArgs{.grid = grid(), .rows = rows_, .fields = fields, .components = int(components)},
      cellCount());
}

RowsByTile RowSet::byTile() const {
  return {.slots = tiles_->order(), .layerStarts = layerStarts_, .tileCount = tiles_->table().size()};
}

TileSum RowSet::sumInto(Floats result) const {
  return {.rows = byTile(), .ofTiles = sums_, .arrivals = arrivals_, .result = result};
}

void RowSet::sum(const DotProduct& dot) const {
  const auto [terms, result] = dot;
  if (isOnGpu_) return device_->run(SumTilesArgs{.sum = sumInto(result), .terms = terms}, tileItems());
  device_->run(SumByTileArgs{.layerStarts = layerStarts_, .terms = terms, .sums = sums_},
               tiles_->count(2 * rowLength));
  device_->reduce(Reduction::sum, sums_, tiles_->count(2 * rowLength), result);
}

}  // namespace meniscus
