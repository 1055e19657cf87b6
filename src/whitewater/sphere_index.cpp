#include "whitewater/sphere_index.h"

#include "whitewater/sphere_kernels.h"

namespace meniscus {

SphereIndex::SphereIndex(Device& device, uint capacity)
    : device_(&device),
      tiles_(device),
      spheres_(device.allocate<RenderSphere>(capacity)),
      keys_(device.allocate<uint>(capacity * entriesPerSphere)),
      entries_(device.allocate<uint>(keys_.size())) {}

std::uint64_t SphereIndex::bytesFor(uint capacity) {
  return capacity * (sizeof(RenderSphere) + sizeof(uint) * 2 * entriesPerSphere);
}

SphereBins SphereIndex::build(const DiffuseParticles& diffuse, Count count, float secondsAhead,
                              const std::optional<Seam>& seam) {
  const Stage stage(*device_, "dots");
  const TileTable& tiles = tiles_.find([&](const TileRequests& requests) {
    device_->run(PlaceSpheresArgs{.diffuse = diffuse,
                                  .spheres = spheres_,
                                  .tiles = requests,
                                  .seam = seam.value_or(Seam{}),
                                  .hasSeam = seam.has_value(),
                                  .secondsAhead = secondsAhead},
                 count);
  });
  device_->run(KeySpheresArgs{.spheres = spheres_, .keys = keys_, .map = tiles.view()}, count);
  const uint bins = tiles.slotCount() * tileCells;
  device_->reserve(starts_, bins + 1);
  device_->sort(keys_, {count.counter, entriesPerSphere, uint(keys_.size())}, entries_, starts_, bins);
  return {spheres_, entries_, starts_, tiles.view(), tiles.cells()};
}

}  // namespace meniscus
