// What a DiffusePool does as one rank of several.
#include <bit>
#include <numeric>

#include "whitewater/birth_kernels.h"
#include "whitewater/diffuse_pool.h"

namespace meniscus {

void DiffusePool::migrate() {
  const uint living = device_->download(living_)[0];
  PlacesByRank leavers = migration_.findLeavers(diffuse().particles, living, solver_->tiles());
  std::vector<uint> holes;
  for (const auto& [rank, places] : leavers) holes.insert(holes.end(), places.begin(), places.end());
  std::ranges::sort(holes);

  // The last ones are sent to this rank itself, which packs the pool.
  const uint staying = living - holes.size();
  std::vector<uint> last(holes.size());
  std::iota(last.begin(), last.end(), staying);
  std::ranges::set_difference(last, holes, std::back_inserter(leavers[device_->ranks().rank()]));
  std::erase_if(holes, [&](uint place) { return place >= staying; });

  const std::vector<PlacedWords> arrays = attributes_.arrays(AttributeTable::Set::current);
  migration_.pack(leavers, arrays);
  uint end = staying;
  for (const uint arrivals = migration_.trade(); holes.size() < arrivals;) holes.push_back(end++);
  migration_.unpack(arrays, holes);
  device_->upload(living_.from(0), {end});
}

/// As `admitBirths`, with the births numbered through the tiles of all ranks.
void DiffusePool::admitAmongRanks() {
  const Tiles& tiles = solver_->tiles();
  const std::vector<uint> rows = solver_->activeRows().tileStarts();
  const std::vector<uint> before = device_->download(firstBirths_.words(), rows.back() * rowLength + 1);
  const auto firstOf = [&](std::size_t tile) { return before[std::size_t{rows[tile]} * rowLength]; };
  std::vector<TileLoad> counts(tiles.own().size());
  for (std::size_t tile = 0; tile < counts.size(); ++tile)
    counts[tile] = {tiles.own()[tile], firstOf(tile + 1) - firstOf(tile)};
  const std::vector<std::uint64_t> starts = tiles.startsInWhole(counts);

  const uint living = device_->download(living_)[0];
  const uint wanted = starts.back();
  const uint admitted = min(wanted, capacity_ - uint(device_->ranks().sum(living)));
  const auto placeOf = [&](uint birth) { return birthAmongWanted(birth, admitted, wanted); };
  std::vector<uint> own;
  for (std::size_t tile = 0; tile < counts.size(); ++tile) {
    uint birth = 0;
    for (uint step = std::bit_floor(admitted); step > 0; step /= 2) {
      if (birth + step <= admitted && placeOf(birth + step - 1) < starts[tile]) birth += step;
    }
    for (; birth < admitted && placeOf(birth) < starts[tile] + counts[tile].load; ++birth)
      own.insert(own.end(), {birth, firstOf(tile) + placeOf(birth) - uint(starts[tile])});
  }

  const uint made = own.size() / 2;
  device_->replace(ownBirths_, own);
  device_->upload(admitted_.from(0), {made, admitted, wanted});
  device_->upload(present_.from(0), {living + made});
  const BirthTotals totals = device_->download(totals_)[0];
  device_->upload(totals_.from(0), {BirthTotals{addToTotal(totals.born, admitted),
                                                addToTotal(totals.overflow, wanted - admitted)}});
}

}  // namespace meniscus
