#include "surface/surface_field.h"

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

void SurfaceField::layOut(const std::vector<ivec3>& tiles) {
  if (tiles != table_.tiles()) table_.assign(tiles);
  if (detailed_ && detailed_->capacity() >= brickCount()) return detailed_->clearMarks();

  const std::size_t bricks = brickCount() + brickCount() / 4;
  nodes_ = {};
  detailed_.emplace(*device_, bricks);
  isFull_ = device_->allocate<uint>(bricks);
  nodes_ = device_->allocate<float>(bricks * brickNodes);
  masks_ = device_->allocate<uint>(bricks * maskWords);
  crossed_ = device_->allocate<uint>(bricks);
  volumes_ = device_->allocate<float>(bricks + 1);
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

double SurfaceField::volume(const Container& container) {
  const uint bricks = brickCount();
  device_->run(MeasureBrickVolumeArgs{.field = view(), .container = container, .volumes = volumes_}, bricks);
  device_->reduce(Reduction::sum, volumes_, bricks, volumes_.from(bricks));
  return device_->download(volumes_.from(bricks), 1)[0];
}

}  // namespace meniscus
