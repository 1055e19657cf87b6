#include "liquid/particles/ghost_particles.h"

#include <numeric>

#include "liquid/particles/ghost_kernels.h"

namespace meniscus {
namespace {

/// From the counts of each tile's layers, which become their starts.
void countParticles(std::vector<uint>& layers, const Exchange::Counts& tiles, Route& route) {
  layers.push_back(0);
  std::exclusive_scan(layers.begin(), layers.end(), layers.begin(), 0u);
  route.counts.clear();
  for (uint first = 0; const auto& [rank, count] : tiles) {
    route.counts.emplace_back(rank, layers[first + count * tileSide] - layers[first]);
    first += count * tileSide;
  }
  route.size = layers.back();
}

std::vector<uint> placesFrom(uint first, uint count) {
  std::vector<uint> places(count);
  std::iota(places.begin(), places.end(), first);
  return places;
}

}  // namespace

const std::vector<uint>& GhostParticles::chooseTiles(const std::function<bool(ivec3)>& isWet) {
  isWet_.assign(tiles_->table().slotCount(), false);
  PlacesByRank ghosts;
  tiles_->forEachBorder(
      1, [&](uint, ivec3 tile, ColumnMask) { isWet_[tiles_->table().slotOf(tile)] = isWet(tile); },
      [&](uint rank, ivec3 tile, ColumnMask) {
        if (isWet(tile)) ghosts[rank].push_back(tiles_->table().slotOf(tile));
      });
  slots_.clear();
  ghostTiles_.clear();
  for (const auto& [rank, slots] : ghosts) {
    ghostTiles_.emplace_back(rank, slots.size());
    slots_.insert(slots_.end(), slots.begin(), slots.end());
  }
  device_->replace(storedSlots_, slots_);
  return slots_;
}

void GhostParticles::select(const Bins& bins, Reach reach) {
  PlacesByRank byRank;
  tiles_->forEachBorder(
      reach,
      [&](uint rank, ivec3 tile, ColumnMask columns) {
        if (const uint slot = tiles_->table().slotOf(tile); isWet_[slot])
          byRank[rank].insert(byRank[rank].end(), {slot, uint(columns), uint(columns >> 32)});
      },
      [](uint, ivec3, ColumnMask) {});
  std::vector<uint> entries;
  sentTiles_.clear();
  for (const auto& [rank, own] : byRank) {
    sentTiles_.emplace_back(rank, own.size() / 3);
    entries.insert(entries.end(), own.begin(), own.end());
  }
  device_->replace(entries_, entries);
  sentLayers_ = entries.size() / 3 * tileSide;

  const Uints counts = exchange_.outgoing(sentLayers_);
  device_->run(CountGhostsArgs{.sent = {bins, entries_, counts}}, sentLayers_);
  exchange_.begin(sentTiles_, ghostTiles_, tileSide);
  std::vector<uint> starts = device_->download(counts, sentLayers_);
  countParticles(starts, sentTiles_, sends_);
  device_->replace(sentStarts_, starts);
  starts = device_->download(exchange_.finish(), slots_.size() * tileSide);
  countParticles(starts, ghostTiles_, receives_);
  device_->replace(ghostStarts_, starts);
}

void GhostParticles::fetch(const Bins& bins, GhostRecords ghosts, Uints binStarts, uint firstPlace,
                           uint firstGradient) {
  firstPlace_ = firstPlace;
  ghosts.recordWords = ghosts.hasAffine != 0 ? 16 : 7;
  ghosts.records = {
      reinterpret_cast<float*>(exchange_.outgoing(std::size_t{sends_.size} * ghosts.recordWords).at)};
  device_->reserve(sends_.places, sends_.size);
  device_->run(
      PackGhostsArgs{.sent = {bins, entries_, sentStarts_}, .ghosts = ghosts, .places = sends_.places},
      sentLayers_);
  exchange_.begin(sends_.counts, receives_.counts, ghosts.recordWords);
  ghosts.records = {reinterpret_cast<float*>(exchange_.finish().at)};
  device_->run(UnpackGhostsArgs{.ghosts = ghosts,
                                .slots = storedSlots_,
                                .starts = ghostStarts_,
                                .binStarts = binStarts,
                                .firstPlace = firstPlace,
                                .firstGradient = firstGradient},
               slots_.size() * tileSide);
  device_->upload(Uints{binStarts.at + slots_.size() * tileCells}, {firstPlace + count()});
}

void GhostParticles::share(Uints words) const {
  if (!device_->isSplit()) return;
  device_->replace(receives_.places, placesFrom(firstPlace_, count()));
  exchange_.begin(wordsTogether(words, 1), sends_, receives_);
  exchange_.finish(wordsTogether(words, 1), receives_);
}

void GhostParticles::share(const PlacedWords& array, Uints slots) const {
  if (!device_->isSplit()) return;
  const std::vector<uint> before = device_->download(slots, firstPlace_ + count() + 1);
  const auto routeOf = [&](const Exchange::Counts& counts, const std::vector<uint>& particles) {
    PlacesByRank byRank;
    for (auto next = particles.begin(); const auto& [rank, size] : counts) {
      for (const auto end = next + size; next != end; ++next) {
        if (before[*next + 1] > before[*next]) byRank[rank].push_back(before[*next]);
      }
    }
    Route route;
    route.assign(*device_, byRank);
    return route;
  };
  const Route sends = routeOf(sends_.counts, device_->download(sends_.places.from(0), sends_.size));
  const Route receives = routeOf(receives_.counts, placesFrom(firstPlace_, count()));
  exchange_.begin(array, sends, receives);
  exchange_.finish(array, receives);
}

}  // namespace meniscus
