#include "whitewater/splatting.h"

#include "whitewater/splat_kernels.h"

namespace meniscus {

Splatting::Splatting(Device& device, uint capacity)
    : device_(&device),
      tiles_(device),
      spheres_(device.allocate<RenderSphere>(capacity)),
      keys_(device.allocate<uint>(capacity * entriesPerSphere)),
      entries_(device.allocate<uint>(keys_.size())) {}

std::uint64_t Splatting::bytesFor(uint capacity) {
  return capacity * (sizeof(RenderSphere) + sizeof(uint) * 2 * entriesPerSphere);
}

WhitewaterField Splatting::build(const DiffuseParticles& diffuse, Count count, float secondsAhead,
                                 const std::optional<Seam>& seam) {
  const Stage stage(*device_, "dots");
  const SplatSource source{diffuse, seam.value_or(Seam{}), seam.has_value(), secondsAhead};
  const TileTable& tiles = tiles_.find([&](const TileRequests& requests) {
    device_->run(RequestSplatTilesArgs{.source = source, .tiles = requests}, count);
  });
  const uint bins = tiles.slotCount() * tileCells;
  nodes_ = tiles.slotCount() * whitewaterNodes;
  device_->reserve(starts_, bins + 1);
  device_->reserve(sums_, std::size_t{2} * bins);
  device_->reserve(medium_, nodes_);
  device_->reserve(foam_, nodes_);
  device_->reserve(hasMedium_, tiles.slotCount());
  device_->clear(sums_);
  device_->clear(hasMedium_);
  device_->run(
      SplatDiffuseArgs{
          .source = source, .spheres = spheres_, .keys = keys_, .sums = sums_, .map = tiles.view()},
      count);
  device_->sort(keys_, {count.counter, entriesPerSphere, uint(keys_.size())}, entries_, starts_, bins);

  const WhitewaterField field{spheres_, entries_,   starts_,      medium_,
                              foam_,    hasMedium_, tiles.view(), tiles.cells()};
  device_->run(FillWhitewaterNodesArgs{.field = field, .sums = sums_}, nodes_);
  return field;
}

}  // namespace meniscus
