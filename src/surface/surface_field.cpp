#include "surface/surface_field.h"

#include "core/exact_sum.h"
#include "surface/field_kernels.h"

namespace meniscus {

SurfaceField::SurfaceField(Device& device, const Bounds& domain) : device_(&device), table_(device) {
  setDomain(domain);
  layOut({});
}

void SurfaceField::setDomain(const Bounds& domain) {
  domain_ = cellsBetween(domain.low / float{cellsPerBrick}, domain.high / float{cellsPerBrick});
}

Floats SurfaceField::nextNodes() {
  if (nextNodes_.size() != nodes_.size()) nextNodes_ = device_->allocate<float>(nodes_.size());
  return nextNodes_;
}

void SurfaceField::layOut(const std::vector<ivec3>& tiles, const std::vector<uint>& slots) {
  if (tiles != table_.tiles() || !slots.empty()) table_.assign(tiles, slots);
  if (detailed_ && detailed_->capacity() >= brickCount()) return detailed_->clearMarks();

  const std::size_t bricks = brickCount() + brickCount() / 4;
  nodes_ = {};
  detailed_.emplace(*device_, bricks);
  isFull_ = device_->allocate<uint>(bricks);
  nodes_ = device_->allocate<float>(bricks * brickNodes);
  masks_ = device_->allocate<uint>(bricks * maskWords);
  crossed_ = device_->allocate<uint>(bricks);
  volumes_ = device_->allocate<float>(bricks);
}

Field SurfaceField::view() const {
  const CellRegion stored =
      overlapOf(domain_, {table_.cells().low / cellsPerBrick, table_.cells().size / cellsPerBrick});
  return {.slots = detailed_->slots(),
          .isFull = isFull_,
          .nodes = nodes_,
          .masks = masks_,
          .crossed = crossed_,
          .map = table_.view(),
          .low = domain_.low,
          .high = domain_.low + domain_.size,
          .storedLow = stored.low,
          .storedHigh = stored.low + stored.size,
          .brickCount = brickCount()};
}

void SurfaceField::findCrossings() {
  device_->run(MaskCrossedCellsArgs{.field = view()}, detailed_->count(maskWords));
  device_->run(BoundCrossedCellsArgs{.field = view()}, brickCount());
}

double SurfaceField::volume(const Container& container, const Bisection& bisection) {
  const uint bricks = brickCount();
  device_->run(MeasureBrickVolumeArgs{.field = view(), .container = container, .volumes = volumes_}, bricks);
  const std::vector<float> volumes = device_->download(volumes_.from(0), bricks);
  ExactSum sum;
  for (uint i = 0; i < table_.size(); ++i) {
    if (bisection.ownerOf(table_.tiles()[i]) != device_->ranks().rank()) continue;
    for (uint brick = 0; brick < 8; ++brick) sum.add(volumes[8 * table_.slots()[i] + brick]);
  }
  device_->ranks().sum(sum.bins());
  return sum.value();
}

}  // namespace meniscus
