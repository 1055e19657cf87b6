#include "liquid/boundary/wrench_sums.h"

#include "liquid/boundary/wrench_group_kernels.h"

namespace meniscus {

void WrenchSums::chooseBodies(const Colliders& colliders, std::span<const FreeBody> bodies,
                              float reach) const {
  std::vector<CellRegion> regions(colliders.count());
  for (const FreeBody& body : bodies) regions[body.solid] = colliders.regionOf(body.solid, reach);
  choose(colliders.tiles(), regions);
}

void WrenchSums::chooseAll(const Colliders& colliders, float reach) const {
  std::vector<CellRegion> regions(colliders.count());
  for (uint solid = 0; solid < regions.size(); ++solid) regions[solid] = colliders.regionOf(solid, reach);
  choose(colliders.tiles(), regions);
}

void WrenchSums::choose(const Tiles& tiles, const std::vector<CellRegion>& regions) const {
  std::vector<WrenchPart> parts;
  std::vector<uint> starts{0};
  for (uint solid = 0; solid < regions.size(); ++solid) {
    tiles.whole().forEachTouching(regions[solid], [&](ivec3 tile, uint /*slot*/) {
      const auto [low, size] = overlapOf(regions[solid], {cornerOfTile(tile), ivec3(tileSide)});
      const ivec2 layer(size.x, tiles.owns(tile) ? size.y : 0);
      for (int z = 0; z < size.z; ++z)
        parts.push_back({solid, indexInMap(tiles.table().hostView(), low + ivec3(0, 0, z)), layer});
    });
    starts.push_back(parts.size());
  }
  partCount_ = parts.size();
  device_->replace(parts_, parts);
  device_->reserve(tallies_, parts.size());
  device_->upload(starts_.from(0), starts);
}

void WrenchSums::sum() const {
  mergeTallies();
  if (device_->info().kind == DeviceKind::cpu) return device_->run(buffers(), sums_.size());
  device_->run(SumWrenchesInGroupsArgs{.sum = buffers()}, sums_.size());
}

std::vector<SpatialVector> WrenchSums::download() const {
  std::vector<SpatialVector> wrenches(sums_.size());
  std::ranges::transform(device_->ranks().fromFirst(device_->download(sums_)), wrenches.begin(),
                         [](const Wrench& sum) {
                           return SpatialVector{sum.force, sum.torque};
                         });
  return wrenches;
}

}  // namespace meniscus
