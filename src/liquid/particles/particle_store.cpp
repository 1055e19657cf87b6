#include "liquid/particles/particle_store.h"

#include "grid/grid_layout.h"
#include "liquid/particles/binning_kernels.h"

namespace meniscus {

ParticleStore::ParticleStore(Device& device, uint capacity, ivec3 cells, bool withAffine)
    : device_(&device),

      bricks_((cells + brickSide - 1) / brickSide),
      attributes_(device, capacity),
      order_(device.allocate<uint>(capacity)),
      occupied_(device, volumeOf(bricks_) + 1),
      starts_(device.allocate<uint>(occupied_.capacity() * brickCells + 1)) {
  if (withAffine) affine_ = device.allocate<float>(std::size_t{9} * attributes_.stride());
}

uint ParticleStore::append(uint particles) {
  attributes_.initialise(count_, particles);
  return std::exchange(count_, count_ + particles);
}

void ParticleStore::declare(AttributeDeclaration attribute) {
  if (!attributes_.has(attribute.name)) attributes_.declare(std::move(attribute), count_);
}

Uints ParticleStore::highIds() const {
  return attributes_.has("id_high") ? attributes_.streams<uint>("id_high", AttributeTable::Set::current)
                                    : Uints{};
}

Floats ParticleStore::viscosities() const {
  return attributes_.has("viscosity") ? attributes_.streams<float>("viscosity", AttributeTable::Set::current)
                                      : Floats{};
}

void ParticleStore::sort() {
  sortedCount_ = count_;
  const Uints keys = attributes_.scratch();

  occupied_.clearMarks();
  device_->run(
      MarkBricksArgs{.particles = moved(), .marks = occupied_.marks(), .keys = keys, .bricks = bricks_},
      count_);
  occupied_.compact();
  device_->run(SkipEmptyBricksArgs{.brickSlots = occupied_.slots(), .keys = keys}, count_);
  device_->sort(keys, count_, order_, starts_, occupied_.count(brickCells));
  attributes_.permute(order_, count_);
}

Count ParticleStore::occupiedBrickCount(uint itemsEach) const {
  return occupied_.countBelow(volumeOf(bricks_), itemsEach);
}

CellRegion ParticleStore::occupiedRegion() const {
  const uint bricks = device_->download(occupiedBrickCount().counter, 1)[0];
  CellRegion region{};
  for (const uint brick : device_->download(occupied_.members(), bricks))
    region = mergeRegions(region, {cellOfBox(bricks_, brick) * brickSide, ivec3(brickSide)});
  return region;
}

void ParticleStore::selectActiveRows(RowSet& rows, const CellRegion& region) const {
  device_->run(
      MarkActiveRowsArgs{
          .grid = rows.grid(), .bins = bins(), .occupiedBricks = occupied_.members(), .marks = rows.marks()},
      occupiedBrickCount(brickSide * brickSide));
  rows.commit(region);
}

}  // namespace meniscus
