#include "liquid/particle_store.h"

#include "liquid/binning_kernels.h"
#include "liquid/grid_layout.h"

namespace meniscus {
namespace {

/// Leaves room for a vector load at the last particle, and is an odd number of cache lines.
uint strideFor(uint count) { return (count + 31) / 32 * 32 + 16; }

}  // namespace

ParticleStore::ParticleStore(Device& device, uint count, ivec3 cells, bool withAffine)
    : device_(&device),
      count_(count),
      stride_(strideFor(count)),
      bricks_((cells + brickSide - 1) / brickSide),
      keys_(device.allocate<uint>(count)),
      order_(device.allocate<uint>(count)),
      occupied_(device, volumeOf(bricks_)),
      starts_(device.allocate<uint>(volumeOf(bricks_) * brickCells + 1)) {
  for (int set = 0; set < 2; ++set) {
    positions_[set] = device.allocate<float>(std::size_t{3} * stride_);
    velocities_[set] = device.allocate<float>(std::size_t{3} * stride_);
    ids_[set] = device.allocate<uint>(count);
  }
  if (withAffine) affine_ = device.allocate<float>(std::size_t{9} * stride_);
}

void ParticleStore::sort() {
  const Particles source = moved();
  std::swap(ids_[0], ids_[1]);

  occupied_.clearMarks();
  device_->run(MarkBricksArgs{source, occupied_.marks(), keys_, bricks_}, count_);
  occupied_.compact();
  device_->run(SkipEmptyBricksArgs{occupied_.slots(), keys_}, count_);
  device_->sort(keys_, count_, order_, starts_, occupied_.count(brickCells));
  device_->run(ReorderParticlesArgs{source, sorted(), order_}, count_);
}

void ParticleStore::selectReachedRows(RowSet& rows) const {
  device_->run(MarkReachedRowsArgs{rows.grid(), bins(), occupied_.members(), rows.freshMarks()},
               occupied_.count(brickSide * brickSide));
  rows.commit();
}

}  // namespace meniscus
