#include "liquid/particles/particle_store.h"

#include "grid/grid_layout.h"
#include "liquid/particles/binning_kernels.h"

namespace meniscus {
namespace {

/// Leaves room for a vector load at the last particle, and is an odd number of cache lines.
uint strideFor(uint count) { return (count + 31) / 32 * 32 + 16; }

}  // namespace

ParticleStore::ParticleStore(Device& device, uint capacity, ivec3 cells, bool withAffine)
    : device_(&device),
      stride_(strideFor(capacity)),
      bricks_((cells + brickSide - 1) / brickSide),
      order_(device.allocate<uint>(capacity)),
      occupied_(device, volumeOf(bricks_) + 1),
      starts_(device.allocate<uint>(occupied_.capacity() * brickCells + 1)) {
  for (int set = 0; set < 2; ++set) {
    positions_[set] = device.allocate<float>(std::size_t{3} * stride_);
    velocities_[set] = device.allocate<float>(std::size_t{3} * stride_);
    ids_[set] = device.allocate<uint>(capacity);
  }
  if (withAffine) affine_ = device.allocate<float>(std::size_t{9} * stride_);
}

void ParticleStore::sort() {
  const Particles source = moved();
  std::swap(ids_[0], ids_[1]);
  sortedCount_ = count_;
  const Uints keys = sorted().id;  // Free until the last pass.

  occupied_.clearMarks();
  device_->run(
      MarkBricksArgs{.particles = source, .marks = occupied_.marks(), .keys = keys, .bricks = bricks_},
      count_);
  occupied_.compact();
  device_->run(SkipEmptyBricksArgs{.brickSlots = occupied_.slots(), .keys = keys}, count_);
  device_->sort(keys, count_, order_, starts_, occupied_.count(brickCells));
  device_->run(ReorderParticlesArgs{.source = source, .target = sorted(), .order = order_}, count_);
}

Count ParticleStore::occupiedBrickCount(uint itemsEach) const {
  return occupied_.countBelow(volumeOf(bricks_), itemsEach);
}

uint ParticleStore::readOccupiedBrickCount() const {
  return device_->download(occupiedBrickCount().counter, 1)[0];
}

void ParticleStore::dropRemoved() {
  count_ = device_->download(starts_.from(std::size_t{readOccupiedBrickCount()} * brickCells), 1)[0];
}

CellRegion ParticleStore::occupiedRegion() const {
  CellRegion region{};
  for (const uint brick : device_->download(occupied_.members(), readOccupiedBrickCount()))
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
