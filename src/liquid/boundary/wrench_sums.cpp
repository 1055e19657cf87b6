#include "liquid/boundary/wrench_sums.h"

namespace meniscus {

void WrenchSums::chooseBodies(const Colliders& colliders, std::span<const FreeBody> bodies,
                              float reach) const {
  std::vector<CellRegion> regions(colliders.count());
  for (const FreeBody& body : bodies) regions[body.solid] = colliders.regionOf(body.solid, reach);
  device_->upload(regions_.from(0), regions);
}

void WrenchSums::chooseAll(const Colliders& colliders, float reach) const {
  std::vector<CellRegion> regions(colliders.count());
  for (uint solid = 0; solid < regions.size(); ++solid) regions[solid] = colliders.regionOf(solid, reach);
  device_->upload(regions_.from(0), regions);
}

std::vector<SpatialVector> WrenchSums::download() const {
  std::vector<SpatialVector> wrenches(sums_.size());
  std::ranges::transform(device_->download(sums_), wrenches.begin(), [](const Wrench& sum) {
    return SpatialVector{sum.force, sum.torque};
  });
  return wrenches;
}

}  // namespace meniscus
