// A rank's share of the tiles, and handing them on when the partition changes.
#include <algorithm>

#include "grid/tiles.h"

namespace meniscus {

void Tiles::assign(std::vector<ivec3> whole, const std::vector<ivec3>& kept, const Bisection& bisection) {
  const uint rank = device_->ranks().rank();
  const bool isRebalanced = bisection != borders_.bisection();
  PlacesByRank leaving;
  std::map<uint, std::vector<ivec3>> arriving;
  if (isRebalanced) {
    for (const ivec3 tile : whole) {
      const uint from = borders_.bisection().ownerOf(tile);
      const uint to = bisection.ownerOf(tile);
      if (from == to || whole_->slotOf(tile) == 0) continue;
      if (to == rank) arriving[from].push_back(tile);
      if (from != rank) continue;
      leaving[to].push_back(table_.slotOf(tile));
      changes_.push_back(tile);  // If it stays as a ghost, it starts afresh.
    }
    borders_ = Borders(bisection);
    device_->replace(cuts_, bisection.cuts());
  }

  std::vector<ivec3> near;
  std::vector<ivec3> own;
  for (const ivec3 tile : whole) {
    const Borders::OfTile& border = borders_.of(tile, ghostDepth_);
    if (border.owner == rank) own.push_back(tile);
    if (border.owner == rank || border.nearTo(rank) != 0) near.push_back(tile);
  }
  std::vector<ivec3> stored;
  std::ranges::set_union(near, kept, std::back_inserter(stored), TileOrder());
  if (!isRebalanced && whole == whole_->tiles() && stored == table_.tiles() && coarser_) return;

  std::vector<std::uint64_t> counts(device_->ranks().size());
  std::vector<uint> arrived;
  if (isRebalanced) arrived = device_->ranks().trade(packLeaving(leaving, counts), counts);
  own_ = std::move(own);
  whole_->assign(std::move(whole));
  store(std::move(stored));
  PlacesByRank slots;
  for (const auto& [from, tiles] : arriving) {
    for (const ivec3 tile : tiles) slots[from].push_back(table_.slotOf(tile));
  }
  unpackArriving(slots, arrived);

  std::vector<uint> order(own_.size());
  std::ranges::transform(own_, order.begin(), [&](ivec3 tile) { return table_.slotOf(tile); });
  const auto outer = std::ranges::stable_partition(order, [&](uint slot) {
    return borders_.of(tileOf(table_.hostView().corners.at[slot]), 1).others.empty();
  });
  innerCount_ = outer.begin() - order.begin();
  device_->replace(innerFirst_, order);

  // Coarse cells that were ghosts may now be the rank's own, or lie over no tile. Nothing there outlasts a
  // step.
  for (Tiles* level = this; level != nullptr; level = level->coarser_.get()) {
    level->halo_.forgetRoutes();
    if (level != this) level->clear(level->table_.slots());
  }
}

std::vector<uint> Tiles::packLeaving(const PlacesByRank& slots, std::vector<std::uint64_t>& counts) {
  const std::vector<TileStream> streams = fieldStreams();
  uint recordWords = 0;
  for (const TileStream& stream : streams) recordWords += stream.wordsPerTile;
  Route route;
  route.assign(*device_, slots);
  const Buffer<uint> records = device_->allocate<uint>(std::size_t{route.size} * recordWords);
  for (uint first = 0; const TileStream& stream : streams) {
    device_->run(PackWordsArgs{.packing = {wordsTogether(stream.words, stream.wordsPerTile), route.places,
                                           records.from(first), recordWords},
                               .clears = 1},
                 route.size);
    first += stream.wordsPerTile;
  }
  for (const auto& [rank, count] : route.counts) counts[rank] = std::uint64_t{count} * recordWords;
  return device_->download(records);
}

void Tiles::unpackArriving(const PlacesByRank& slots, const std::vector<uint>& words) {
  if (slots.empty()) return;
  Route route;
  route.assign(*device_, slots);
  const Buffer<uint> records = device_->store(words);
  for (uint first = 0; const TileStream& stream : fieldStreams()) {
    device_->run(UnpackWordsArgs{.packing = {wordsTogether(stream.words, stream.wordsPerTile), route.places,
                                             records.from(first), uint(words.size() / route.size)}},
                 route.size);
    first += stream.wordsPerTile;
  }
}

void Tiles::forEachBorder(Reach reach, const BorderVisit& own, const BorderVisit& ghost) const {
  const uint rank = device_->ranks().rank();
  for (const ivec3 tile : table_.tiles()) {
    const Borders::OfTile& border = borders_.of(tile, reach);
    if (border.others.empty() || whole().slotOf(tile) == 0) continue;
    for (const auto& [other, columns] : border.others) {
      if (border.owner == rank) own(other, tile, columns);
      if (other == rank) ghost(border.owner, tile, columns);
    }
  }
}

std::vector<std::uint64_t> Tiles::startsInWhole(const std::vector<TileLoad>& counts) const {
  std::vector<TileLoad> all;
  std::ranges::copy_if(counts, std::back_inserter(all), [](const TileLoad& one) { return one.load > 0; });
  all = device_->ranks().gather(all);
  std::ranges::sort(all, TileOrder(), &TileLoad::tile);
  std::vector<std::uint64_t> starts;
  std::uint64_t total = 0;
  auto next = all.begin();
  for (const TileLoad& one : counts) {
    for (; next != all.end() && TileOrder()(next->tile, one.tile); ++next) total += next->load;
    starts.push_back(total);
  }
  for (; next != all.end(); ++next) total += next->load;
  starts.push_back(total);
  return starts;
}

}  // namespace meniscus
