// What a ParticleStore does as one rank of several.
#include <numeric>

#include "liquid/particles/ghost_kernels.h"
#include "liquid/particles/migration_kernels.h"
#include "liquid/particles/particle_store.h"

namespace meniscus {

void ParticleStore::gatherCensus() {
  // A tile is weighed by what it held a step ago.
  const auto less = TileOrder();
  for (auto last = lastCounts_.begin(); WetTile & wet : wetTiles_) {
    while (last != lastCounts_.end() && less(last->tile, wet.tile)) ++last;
    if (last != lastCounts_.end() && last->tile == wet.tile) wet.particles += last->load;
  }
  std::vector<WetTile> all = device_->ranks().gather(wetTiles_);
  std::ranges::sort(all, less, &WetTile::tile);
  allWetTiles_.clear();
  for (const WetTile& wet : all) {
    if (allWetTiles_.empty() || allWetTiles_.back().tile != wet.tile) allWetTiles_.push_back({wet.tile});
    allWetTiles_.back().octants |= wet.octants;
    allWetTiles_.back().particles += wet.particles;
  }
}

LastOrder ParticleStore::lastOrder() const {
  return {.starts = lastOrder_, .numbers = lastOrder_.from(lastTileCount_ + 1), .tileCount = lastTileCount_};
}

void ParticleStore::setLastOrder(std::vector<uint> starts, const std::vector<uint>& numbers) {
  lastTileCount_ = numbers.size();
  starts.insert(starts.end(), numbers.begin(), numbers.end());
  device_->replace(lastOrder_, starts);
}

std::vector<PlacedWords> ParticleStore::migratingArrays() const {
  std::vector<PlacedWords> arrays = attributes_.arrays(AttributeTable::Set::advected);
  if (affine_.size() > 0) {
    PlacedWords& rows = arrays.emplace_back(wordsTogether(affine_, 3));
    rows.components = 3;
    rows.componentStride = placeOfGradient(attributes_.stride(), 0, 1);
  }
  return arrays;
}

Arrivals ParticleStore::migrate() {
  migration_.pack(migration_.findLeavers(moved(), count_, *tiles_), migratingArrays(), migrantHeadWords);
  device_->run(SendMigrantsArgs{.particles = moved(),
                                .last = lastOrder(),
                                .places = migration_.leavers().places,
                                .records = migration_.records(),
                                .recordWords = migration_.recordWords()},
               migration_.leavers().size);
  std::vector<uint> places(migration_.trade());
  const Arrivals arrivals{migration_.records(), migration_.recordWords(), append(places.size())};
  std::iota(places.begin(), places.end(), arrivals.firstPlace);
  migration_.unpack(migratingArrays(), places);
  device_->run(SettleMigrantsArgs{.grid = tiles_->grid(), .particles = moved(), .arrivals = arrivals},
               places.size());

  wetTiles_.clear();
  std::ranges::copy_if(allWetTiles_, std::back_inserter(wetTiles_),
                       [&](const WetTile& wet) { return tiles_->owns(wet.tile); });
  return arrivals;
}

void ParticleStore::orderArrivals(const Arrivals& arrivals) {
  if (arrivals.firstPlace == count_) return;
  device_->run(OrderArrivalsArgs{.particles = moved(),
                                 .last = lastOrder(),
                                 .arrivals = arrivals,
                                 .starts = starts_,
                                 .order = order_},
               wetTiles_.size() * tileSide);
}

void ParticleStore::takeStock() {
  std::vector<uint> bins(wetTiles_.size() + 1);
  std::iota(bins.begin(), bins.end(), 1);
  const Buffer<uint> found = device_->store(bins);
  device_->run(
      PackWordsArgs{
          .packing = {{.words = starts_, .scale = tileCells, .size = 1, .components = 1}, found, found, 1}},
      bins.size());
  const std::vector<uint> starts = device_->download(found);
  count_ = starts.back();

  std::vector<uint> numbers;
  lastCounts_.clear();
  for (std::size_t i = 0; i < wetTiles_.size(); ++i) {
    numbers.push_back(tiles_->whole().slotOf(wetTiles_[i].tile));
    lastCounts_.push_back({wetTiles_[i].tile, starts[i + 1] - starts[i]});
  }
  setLastOrder(starts, numbers);

  const std::vector<std::uint64_t> before = device_->ranks().startsOf(count_);
  total_ = before.back();
  std::uint64_t most = 0;
  for (std::size_t rank = 1; rank < before.size(); ++rank)
    most = std::max(most, before[rank] - before[rank - 1]);
  if (total_ > 0) device_->ranks().noteBalance(double(most * device_->ranks().size()) / double(total_));
}

void ParticleStore::fetchGhosts(Reach reach) {
  if (!device_->isSplit()) return;
  ghosts_.select(bins(), reach);
  if (const uint wanted = sortedCount_ + ghosts_.count(); wanted > capacity()) reserve(wanted + wanted / 4);
  ghosts_.fetch(bins(),
                {.particles = sorted(), .affine = affine(), .order = order_, .hasAffine = affine_.size() > 0},
                starts_.from((wetTiles_.size() + 1) * tileCells), count_, sortedCount_);
}

}  // namespace meniscus
