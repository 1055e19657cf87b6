#include "grid/row_set.h"

#include "core/exact_sum.h"
#include "grid/row_field_kernels.h"
#include "grid/row_group_kernels.h"

namespace meniscus {

RowSet::RowSet(Device& device, const Tiles& tiles, uint components, Order order)
    : device_(&device),
      tiles_(&tiles),
      components_(components),
      order_(order),
      usesGroups_(!device.readsAtOnce()),
      marks_(tiles.allocateField(1, rowOf(tileCells))),
      layerStarts_(tiles.allocateList(tileSide)),
      rows_(tiles.allocateList(rowOf(tileCells))),
      sums_(tiles.allocateList(2 * rowLength)),
      count_(device.allocate<uint>(1)),
      arrivals_(device.allocate<uint>(2)),
      looseTerm_(device.allocate<float>(1)),
      fields_(tiles.allocateField(components)) {}

CommitRowsArgs RowSet::commitInChain() const {
  const MarkedLayers layers{.slots = order_ == Order::innerFirst ? tiles_->innerFirst() : tiles_->order(),
                            .tileCount = tiles_->count().counter,
                            .marks = marks_,
                            .starts = layerStarts_};
  return {
      .sift = {.layers = layers, .fields = fields_, .fieldSize = grid().fieldSize, .components = components_},
      .list = {.layers = layers, .rows = rows_, .count = count_}};
}

bool RowSet::commitsInChain() const {
  constexpr uint mostTiles = 512;  // Not tuned on a GPU.
  return usesGroups_ && tiles_->table().size() <= mostTiles;
}

void RowSet::commit() {
  innerRows_ = 0;
  if (tiles_->own().empty()) return device_->clear(count_);
  const CommitRowsArgs passes = commitInChain();
  if (commitsInChain()) return device_->run(passes, 1);
  const Count layers = tiles_->count(tileSide);
  device_->run(passes.sift, layers);
  device_->scan(layerStarts_, layerStarts_, layers);
  device_->run(passes.list, layers);
  if (order_ != Order::innerFirst || tiles_->innerCount() == 0) return;
  const std::vector<uint> starts = tileStarts();
  innerRows_ = starts[tiles_->innerCount()];
  outerRows_ = starts.back() - innerRows_;
}

std::vector<uint> RowSet::tileStarts() const {
  const std::size_t tiles = tiles_->own().size();
  std::vector<uint> starts(tiles + 1);
  if (tiles == 0) return starts;
  const std::vector<uint> ofLayers = device_->download(layerStarts_.words(), tiles * tileSide + 1);
  for (std::size_t tile = 0; tile <= tiles; ++tile) starts[tile] = ofLayers[tile * tileSide];
  return starts;
}

void RowSet::clear(Floats fields, uint components) const {
  device_->run(
      ClearFieldsArgs{.grid = grid(), .rows = rows_, .fields = fields, .components = int(components)},
      cellCount());
}

RowsByTile RowSet::byTile() const {
  return {.slots = tiles_->order(), .layerStarts = layerStarts_, .tileCount = tiles_->table().size()};
}

TileSum RowSet::sumInto(Floats result, uint number) const {
  return {.rows = byTile(),
          .ofTiles = {sums_.floats().at + std::size_t{number} * tiles_->capacity()},
          .arrivals = arrivals_.from(number),
          .result = result};
}

void RowSet::sum(const DotProduct& dot) const {
  const auto [terms, result] = dot;
  if (usesGroups_) return device_->run(SumTilesArgs{.sum = sumInto(result), .terms = terms}, tileItems());
  device_->run(SumByTileArgs{.layerStarts = layerStarts_, .terms = terms, .sums = sums_},
               tiles_->count(2 * rowLength));
  constexpr uint lanes = 2 * rowLength;
  const std::vector<float> sums = device_->download(sums_.floats(), tiles_->own().size() * lanes);
  ExactSum total;
  for (const float* next = sums.data(); next != sums.data() + sums.size(); next += lanes) {
    vec4 part(0);
    for (uint lane = 0; lane < lanes; lane += 4)
      part += vec4(next[lane], next[lane + 1], next[lane + 2], next[lane + 3]);
    total.add((part.x + part.y) + (part.z + part.w));
  }
  if (device_->ranks().isFirst()) total.add(device_->download(looseTerm_)[0]);
  device_->clear(looseTerm_);
  device_->ranks().sum(total.bins());
  device_->upload(result, {float(total.value())});
}

}  // namespace meniscus
