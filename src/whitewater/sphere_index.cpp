#include "whitewater/sphere_index.h"

#include "grid/grid_layout.h"
#include "whitewater/sphere_kernels.h"

namespace meniscus {
namespace {

ivec3 bricksOver(ivec3 cells) { return (cells + brickSide - 1) / brickSide; }

/// The last one takes the entries that a sphere does not need.
uint binsOver(ivec3 cells) { return volumeOf(bricksOver(cells)) * brickCells + 1; }

}  // namespace

SphereIndex::SphereIndex(Device& device, uint capacity, ivec3 cells)
    : device_(&device),
      bricks_(bricksOver(cells)),
      spheres_(device.allocate<RenderSphere>(capacity)),
      keys_(device.allocate<uint>(capacity * entriesPerSphere)),
      entries_(device.allocate<uint>(keys_.size())),
      starts_(device.allocate<uint>(binsOver(cells) + 1)) {}

std::uint64_t SphereIndex::bytesFor(uint capacity, ivec3 cells) {
  return capacity * (sizeof(RenderSphere) + sizeof(uint) * 2 * entriesPerSphere) +
         binsOver(cells) * sizeof(uint);
}

SphereBins SphereIndex::build(const DiffuseParticles& diffuse, Count count, float secondsAhead) {
  const Stage stage(*device_, "dots");
  device_->run(PlaceSpheresArgs{.diffuse = diffuse,
                                .spheres = spheres_,
                                .keys = keys_,
                                .bricks = bricks_,
                                .secondsAhead = secondsAhead},
               count);
  device_->sort(keys_, {count.counter, entriesPerSphere, uint(keys_.size())}, entries_, starts_,
                starts_.size() - 1);
  return {spheres_, entries_, starts_, bricks_};
}

}  // namespace meniscus
