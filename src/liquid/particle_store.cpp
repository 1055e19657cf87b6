#include "liquid/particle_store.h"

#include "liquid/binning_kernels.h"
#include "liquid/grid_layout.h"

namespace meniscus {
namespace {

/// Leaves room for a vector load at the last particle, and is an odd number of cache lines.
uint strideFor(uint count) { return (count + 31) / 32 * 32 + 16; }

}  // namespace

ParticleStore::ParticleStore(Device& device, uint capacity, ivec3 cells, bool withAffine)
    : device_(&device),
      stride_(strideFor(capacity)),
      bricks_((cells + brickSide - 1) / brickSide),
      keys_(device.allocate<uint>(capacity)),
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

  occupied_.clearMarks();
  device_->run(MarkBricksArgs{source, occupied_.marks(), keys_, bricks_}, count_);
  occupied_.compact();
  device_->run(SkipEmptyBricksArgs{occupied_.slots(), keys_}, count_);
  device_->sort(keys_, count_, order_, starts_, occupied_.count(brickCells));
  device_->run(ReorderParticlesArgs{source, sorted(), order_}, count_);
}

void ParticleStore::dropRemoved() {
  const uint occupiedBricks = device_->download(occupied_.countBelow(volumeOf(bricks_)).counter, 1)[0];
  count_ = device_->download(starts_.from(std::size_t{occupiedBricks} * brickCells), 1)[0];
}

void ParticleStore::selectReachedRows(RowSet& rows) const {
  device_->run(MarkReachedRowsArgs{rows.grid(), bins(), occupied_.members(), rows.freshMarks()},
               occupied_.countBelow(volumeOf(bricks_), brickSide * brickSide));
  rows.commit();
}

}  // namespace meniscus
