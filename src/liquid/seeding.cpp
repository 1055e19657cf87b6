#include "liquid/seeding.h"

#include "liquid/grid_layout.h"
#include "liquid/seeding_kernels.h"

namespace meniscus {

namespace {

FillRegion regionOf(const Container& container, const ShapeSet& fills) {
  vec3 low = container.extent;
  vec3 high(0);
  for (uint fill = 0; fill < fills.view().count; ++fill) {
    low = min(low, max(fills.bounds(fill).low, 0.0f));
    high = max(high, min(fills.bounds(fill).high, container.extent));
  }
  return {{container.solids, container.extent},
          fills.view(),
          ivec3(low),
          max(cellsCovering(high) - ivec3(low), 0)};
}

}  // namespace

std::uint64_t leastSeeds(Device& device, const Container& container, const ShapeSet& fills) {
  constexpr uint samples = 1 << 17;
  const FillRegion region = regionOf(container, fills);
  if (volumeOf(region.size) < samples) return 0;
  const Buffer<uint> hits = device.allocate<uint>(1);
  device.run(SampleSeedsArgs{region, hits}, samples);
  const double found = device.download(hits)[0];
  const double sixDeviationsLess = std::max(found - 6 * std::sqrt(found * (1 - found / samples)), 0.0);
  return std::uint64_t(sixDeviationsLess / samples * volumeOf(region.size) * particlesPerCell);
}

Seeding::Seeding(Device& device, const Container& container, const ShapeSet& fills)
    : device_(&device), region_(regionOf(container, fills)) {
  const uint cells = volumeOf(region_.size);
  starts_ = device.allocate<uint>(cells + 1);
  const Buffer<uint> isFillUsed = device.allocate<uint>(region_.fills.count);
  const Buffer<uint> isAnyPartial = device.allocate<uint>(1);
  device.run(CountSeedsArgs{region_, starts_, isFillUsed, isAnyPartial}, cells);
  device.scan(starts_, starts_, cells);
  count_ = device.download(starts_.from(cells), 1)[0];
  isAnyPartial_ = device.download(isAnyPartial)[0] != 0;

  const std::vector<uint> isUsed = device.download(isFillUsed);
  for (uint fill = 0; fill < region_.fills.count; ++fill) {
    if (isUsed[fill] == 0) idleFills_.push_back(fill);
  }
}

void Seeding::allocateShares() { shares_ = device_->allocate<float>(isAnyPartial_ ? count_ : 0); }

void Seeding::place(const Particles& particles, const std::vector<vec3>& velocities) const {
  const Buffer<vec3> onDevice = device_->store(velocities);
  device_->run(PlaceSeedsArgs{region_, starts_, onDevice, particles, shares()}, volumeOf(region_.size));
}

}  // namespace meniscus
