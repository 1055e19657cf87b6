#include "liquid/sources/seeding.h"

#include <numeric>

#include "grid/grid_layout.h"
#include "liquid/sources/seeding_kernels.h"

namespace meniscus {

namespace {

/// Calls `visit` with the index of each bin that a fill comes near.
template <class Visit>
void forEachBinNear(const FillRegion& region, const Bounds& fill, const Visit& visit) {
  const auto binOf = [&](vec3 point) {
    return ivec3(clamp((point - vec3(region.low)) / float(region.binSize), vec3(0), vec3(region.bins - 1)));
  };
  const ivec3 first = binOf(fill.low - fillReach);
  const ivec3 size = binOf(fill.high + fillReach) - first + 1;
  for (uint item = 0; item < volumeOf(size); ++item)
    visit(numberInBox(region.bins, first + cellOfBox(size, item)));
}

}  // namespace

BinnedFills::BinnedFills(Device& device, const Container& container, const ShapeSet& fills) {
  constexpr std::uint64_t mostEntries = 1 << 24;
  const uint count = fills.view().count;
  vec3 low = container.extent;
  vec3 high(0);
  for (uint fill = 0; fill < count; ++fill) {
    low = min(low, max(fills.bounds(fill).low, 0.0f));
    high = max(high, min(fills.bounds(fill).high, container.extent));
  }
  region = {.container = {container.colliders, container.extent},
            .fills = fills.view(),
            .low = ivec3(low),
            .size = max(cellsCovering(high) - ivec3(low), 0),
            .binSize = 4};
  do {
    region.binSize *= 2;
    region.bins = region.size / region.binSize + 1;
  } while (volumeOf(region.bins) > 1 && std::uint64_t{count} * volumeOf(region.bins) > mostEntries);

  std::vector<uint> ends(volumeOf(region.bins) + 1);
  for (uint fill = 0; fill < count; ++fill)
    forEachBinNear(region, fills.bounds(fill), [&](uint bin) { ++ends[bin + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  starts = device.store(ends);
  std::vector<uint> lists(ends.back());
  for (uint fill = 0; fill < count; ++fill)
    forEachBinNear(region, fills.bounds(fill), [&](uint bin) { lists[ends[bin]++] = fill; });
  binned = device.store(lists);
  region.binStarts = starts;
  region.binned = binned;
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

void Seeding::place(ParticleStore& particles, const std::vector<vec3>& velocities) const {
  if (isAnyPartial_) particles.declareShares();
  particles.append(count_);
  const Buffer<vec3> onDevice = device_->store(velocities);
  device_->run(
      PlaceSeedsArgs{
          .region = fills_.region, .starts = starts_, .velocities = onDevice, .particles = particles.moved()},
      volumeOf(fills_.region.size));
}

}  // namespace meniscus
