// A rank's share of the tiles, and handing them on when the partition changes.
#include <algorithm>

#include "grid/tiles.h"

namespace meniscus {

void Tiles::assign(std::vector<ivec3> whole, const std::vector<ivec3>& kept, const Bisection& bisection) {
  const uint rank = device_->ranks().rank();
  const bool isRebalanced = bisection != borders_.bisection();
  TilesByRank leaving;
  TilesByRank arriving;
  std::vector<ivec3> stored = kept;
  if (isRebalanced) {
    for (const ivec3 tile : whole) {
      const uint from = borders_.bisection().ownerOf(tile);
      const uint to = bisection.ownerOf(tile);
      if (from == to || whole_->slotOf(tile) == 0) continue;
      if (to == rank) arriving[from].push_back(tile);
      if (from != rank) continue;
      leaving[to].push_back(stored.emplace_back(tile));
      changes_.push_back(tile);  // If it stays as a ghost, it starts afresh.
    }
    borders_ = Borders(bisection);
    device_->replace(cuts_, bisection.cuts());
  }

  std::vector<ivec3> own;
  for (const ivec3 tile : whole) {
    const Borders::OfTile& border = borders_.of(tile, ghostDepth_);
    if (border.owner == rank) own.push_back(tile);
    if (border.owner == rank || border.nearTo(rank) != 0) stored.push_back(tile);
  }
  putInOrder(stored);
  if (!isRebalanced && whole == whole_->tiles() && stored == table_.tiles() && coarser_) return;

  own_ = std::move(own);
  whole_->assign(std::move(whole));
  store(std::move(stored));
  if (isRebalanced) handOver(leaving, arriving);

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

/// One array at a time, so that the messages take little memory.
void Tiles::handOver(const TilesByRank& leaving, const TilesByRank& arriving) {
  const auto routeOf = [&](const TilesByRank& byRank) {
    PlacesByRank slots;
    for (const auto& [rank, tiles] : byRank) {
      for (const ivec3 tile : tiles) slots[rank].push_back(table_.slotOf(tile));
    }
    Route route;
    route.assign(*device_, slots);
    return route;
  };
  const Route sends = routeOf(leaving);
  const Route receives = routeOf(arriving);
  for (const TileStream& stream : fieldStreams()) {
    const PlacedWords array = wordsTogether(stream.words, stream.wordsPerTile);
    halo_.exchange().begin(array, sends, receives, true);
    halo_.exchange().finish(array, receives);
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
