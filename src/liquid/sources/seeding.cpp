#include "liquid/sources/seeding.h"

#include "grid/grid_layout.h"
#include "liquid/sources/seeding_kernels.h"

namespace meniscus {

namespace {

FillRegion regionOf(const Container& container, const ShapeSet& fills) {
  vec3 low = container.extent;
  vec3 high(0);
  for (const PlacedShape& fill : fills.poses()) {
    low = min(low, max(fill.bounds.low, 0.0f));
    high = max(high, min(fill.bounds.high, container.extent));
  }
  return {.container = {container.colliders, container.extent},
          .fills = fills.view(),
          .low = ivec3(low),
          .size = max(cellsCovering(high) - ivec3(low), 0)};
}

constexpr std::uint64_t mostEntries = 1 << 24;

}  // namespace

BinnedFills::BinnedFills(Device& device, const Container& container, const ShapeSet& fills)
    : region(regionOf(container, fills)),
      bins(device, {region.low, region.size},
           std::min<std::uint64_t>(mostEntries / max(region.fills.count, 1u),
                                   4096 * std::uint64_t{region.fills.count})) {
  std::vector<Bounds> bounds(region.fills.count);
  std::ranges::transform(fills.poses(), bounds.begin(), &PlacedShape::bounds);
  bins.fill(bounds, fillReach);
  region.lists = bins.view();
}

std::uint64_t leastSeeds(Device& device, const Container& container, const ShapeSet& fills) {
  constexpr uint samples = 1 << 17;
  const BinnedFills binned(device, container, fills);
  const FillRegion& region = binned.region;
  if (volumeOf(region.size) < samples) return 0;
  const Buffer<uint> hits = device.allocate<uint>(1);
  device.run(SampleSeedsArgs{.region = region, .hits = hits}, samples);
  const double found = device.download(hits)[0];
  const double sixDeviationsLess = std::max(found - 6 * std::sqrt(found * (1 - found / samples)), 0.0);
  return std::uint64_t(sixDeviationsLess / samples * volumeOf(region.size) * particlesPerCell);
}

Seeding::Seeding(Device& device, const Container& container, const ShapeSet& fills)
    : device_(&device), fills_(device, container, fills) {
  const uint cells = volumeOf(fills_.region.size);
  starts_ = device.allocate<uint>(cells + 1);
  const Buffer<uint> isFillUsed = device.allocate<uint>(fills_.region.fills.count);
  const Buffer<uint> isAnyPartial = device.allocate<uint>(1);
  device.run(
      CountSeedsArgs{
          .region = fills_.region, .counts = starts_, .isFillUsed = isFillUsed, .isAnyPartial = isAnyPartial},
      cells);
  device.scan(starts_, starts_, cells);
  count_ = device.download(starts_.from(cells), 1)[0];
  isAnyPartial_ = device.download(isAnyPartial)[0] != 0;

  const std::vector<uint> isUsed = device.download(isFillUsed);
  for (uint fill = 0; fill < fills_.region.fills.count; ++fill) {
    if (isUsed[fill] == 0) idleFills_.push_back(fill);
  }
}

void Seeding::place(ParticleStore& particles, const std::vector<vec3>& velocities,
                    const std::vector<float>& viscosities) const {
  if (isAnyPartial_) particles.declareShares();
  particles.append(count_);
  const Buffer<vec3> onDevice = device_->store(velocities);
  const Buffer<float> viscositiesOnDevice = device_->store(viscosities);
  device_->run(PlaceSeedsArgs{.region = fills_.region,
                              .starts = starts_,
                              .velocities = onDevice,
                              .viscositiesOfFills = viscositiesOnDevice,
                              .particles = particles.moved(),
                              .viscosities = particles.viscosities(),
                              .hasViscosities = particles.viscosities().at != nullptr},
               volumeOf(fills_.region.size));
}

}  // namespace meniscus
