#include "grid/borders.h"

#include <algorithm>

namespace meniscus {
namespace {

/// A bit for each place along one axis that the tile `steps` away reaches.
uint placesNear(int steps, Reach reach) {
  uint bits = 0;
  for (int place = 0; place < tileSide; ++place) {
    if (place >= tileSide * steps - reach.below && place < tileSide * (steps + 1) + reach.above)
      bits |= 1u << place;
  }
  return bits;
}

}  // namespace

ColumnMask Borders::OfTile::nearTo(uint rank) const {
  const auto near = std::ranges::find(others, rank, &Near::rank);
  return near == others.end() ? 0 : near->columns;
}

const Borders::OfTile& Borders::of(ivec3 tile, Reach reach) {
  const auto [entry, isNew] = known_[reach].try_emplace(std::uint64_t{uint(tile.x)} << 32 | uint(tile.z));
  OfTile& found = entry->second;
  if (!isNew) return found;
  found.owner = bisection_.ownerOf(tile);
  const int ring = (max(reach.below, reach.above) + tileSide - 1) / tileSide;
  for (int z = -ring; z <= ring; ++z) {
    for (int x = -ring; x <= ring; ++x) {
      const uint rank = bisection_.ownerOf(tile + ivec3(x, 0, z));
      if (rank == found.owner) continue;
      auto near = std::ranges::find(found.others, rank, &Near::rank);
      if (near == found.others.end()) near = found.others.insert(near, {rank, 0});
      for (uint rest = placesNear(z, reach); rest != 0; rest &= rest - 1)
        near->columns |= ColumnMask{placesNear(x, reach)} << tileSide * findLSB(rest);
    }
  }
  return found;
}

}  // namespace meniscus
