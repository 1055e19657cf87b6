#include "liquid/particles/particle_store.h"

#include <algorithm>
#include <map>

#include "grid/tile_kernels.h"
#include "liquid/particles/active_row_kernels.h"
#include "liquid/particles/cell_list_kernels.h"
#include "liquid/particles/migration_kernels.h"

namespace meniscus {

namespace {

/// These are read back with the census, in case there are any.
constexpr uint usualNewcomers = 1024;

}  // namespace

ParticleStore::ParticleStore(Device& device, Tiles& tiles, uint capacity, bool withAffine,
                             bool keepsOldVelocities)
    : device_(&device),
      tiles_(&tiles),
      attributes_(device, capacity, {.cachesPositions = false, .keepsOldVelocities = keepsOldVelocities}),
      order_(device.allocate<uint>(attributes_.stride())),
      binCounts_(device.allocate<uint>(3)),
      wetSlots_(tiles.allocateList(1)),
      firstBins_(tiles.allocateList(1)),
      migration_(device),
      ghosts_(device, tiles) {
  attributes_.declare({.name = "cell", .initial = 0u, .isCached = false, .isExported = false}, 0);
  if (withAffine) affine_ = device.allocate<uint>(std::size_t{9} * attributes_.stride());
  device.reserve(newcomers_, usualNewcomers);
  if (device.isSplit()) setLastOrder({0}, {});
  if (device.readsAtOnce()) return;
  lists_.emplace(device, tiles);
  permutation_ = attributes_.beginPermutation("cell");  // So that `bytesPerParticle` has the second sets.
}

Count ParticleStore::wetTileCount(uint itemsEach) const {
  return {binCounts_.from(wetCountWord), itemsEach, tiles_->capacity() * itemsEach};
}

Count ParticleStore::wetAndGhostTileCount(uint itemsEach) const {
  return {binCounts_.from(wetAndGhostCountWord), itemsEach, tiles_->capacity() * itemsEach};
}

Particles ParticleStore::view(AttributeTable::Set set) const {
  Particles particles = attributes_.view(set);
  particles.cell = attributes_.streams<uint>("cell", set);
  particles.corners = tiles_->table().view().corners;
  particles.hasCells = 1;
  return particles;
}

void ParticleStore::reserve(uint capacity) {
  attributes_.reserve(capacity, count_);
  order_ = widenStreams(*device_, order_, 1, attributes_.stride(), count_);
  if (affine_.size() > 0)
    affine_ = widenStreams(*device_, affine_, 3, 3 * attributes_.stride(),
                           3 * min(max(count_, sortedCount_), capacity));
}

uint ParticleStore::append(uint particles) {
  if (const uint wanted = count_ + particles; wanted > capacity()) reserve(wanted + wanted / 4 + 4096);
  attributes_.initialise(count_, particles);
  return std::exchange(count_, count_ + particles);
}

void ParticleStore::declare(AttributeDeclaration attribute) {
  if (!attributes_.has(attribute.name)) attributes_.declare(std::move(attribute), count_);
}

Uints ParticleStore::highIds() const {
  return attributes_.has("id_high") ? attributes_.streams<uint>("id_high", AttributeTable::Set::current)
                                    : Uints{};
}

Floats ParticleStore::viscosities() const {
  return attributes_.has("viscosity") ? attributes_.streams<float>("viscosity", AttributeTable::Set::current)
                                      : Floats{};
}

void ParticleStore::declareDye() {
  declare({.name = "dye", .components = 3, .isExported = false, .merging = Merging::mean});
  declare({.name = "dye_share", .isExported = false, .merging = Merging::mean});
}

SourceStreams ParticleStore::sourceStreams() const {
  SourceStreams streams{.stride = attributes_.stride()};
  const auto find = [&]<class T>(const char* name, Span<T>& stream, uint bit) {
    if (!attributes_.has(name)) return;
    stream = attributes_.streams<T>(name, AttributeTable::Set::current);
    streams.carried |= bit;
  };
  find("dye", streams.dye, carriesDye);
  find("dye_share", streams.dyeShare, carriesDye);
  find("viscosity", streams.viscosity, carriesViscosity);
  find("birth", streams.birth, carriesBirth);
  find("source", streams.source, carriesSource);
  return streams;
}

void ParticleStore::reopen() {
  const Uints scratch = asWords(moved().offset);
  for (int axis = 0; axis < 3 && affine_.size() > 0; ++axis) {
    const Uints rows = affine_.from(placeOfGradient(attributes_.stride(), 0, axis));
    device_->run(GatherTriplesArgs{.source = rows, .target = scratch, .order = order_}, count_);
    device_->run(CopyWordsArgs{.source = scratch, .target = rows}, 3 * count_);
  }
  attributes_.copyCurrentSet(count_);
}

void ParticleStore::replaceViscosity(float from, float to) {
  if (viscosities().at == nullptr || from == to) return;
  std::vector<float> values = device_->download(viscosities(), count_);
  std::ranges::replace(values, from, to);
  device_->upload(viscosities(), values);
}

/// With room for the bins of every tile, since the device is to find which are wet.
TileBins ParticleStore::tileBins() {
  device_->reserve(starts_, std::size_t{tiles_->table().size() + 1} * tileCells + 1);
  return {.counts = binCounts_, .wetSlots = wetSlots_, .firstBins = firstBins_, .starts = starts_};
}

LocateParticlesArgs ParticleStore::locating() {
  device_->reserve(census_, std::size_t{8} * tiles_->capacity());
  return {.grid = tiles_->grid(),
          .particles = moved(),
          .flow = flow_,
          .census = census_,
          .newcomers = newcomers_,
          .mostNewcomers = uint(newcomers_.size())};
}

LocateAndLinkArgs ParticleStore::locateEarly(const FlowFields& flow) {
  flow_ = flow;
  located_ = count_;
  lists_->begin(census_);
  return lists_->locating(locating(), 0, attributes_.scratch());
}

void ParticleStore::takeCensus() {
  const LocateParticlesArgs pass = locating();
  Uints census = census_;
  if (lists_) {
    if (!located_) lists_->begin(census_);
    const uint first = std::exchange(located_, std::nullopt).value_or(0);
    device_->run(lists_->locating(pass, first, attributes_.scratch()), count_ - first);
    census = lists_->count(tileBins(), census_);
  } else {
    device_->clear(census_);
    device_->run(pass, count_);
  }
  takenCensus_ = device_->readBack(census, std::size_t{8} * tiles_->capacity());
}

void ParticleStore::locate(const FlowFields& flow) {
  if (const uint held = count_ + 2 * ghosts_.count(); held + held / 2 + 65536 < capacity())
    reserve(held + held / 8);
  flow_ = flow;
  takeCensus();
  firstNewcomers_ = device_->readBack(newcomers_.from(0), usualNewcomers);
  if (lists_) permutation_ = attributes_.beginPermutation("cell");
}

void ParticleStore::receiveCensus(const Gather& gather) {
  if (lists_) {
    device_->sendReadbacks();
    lists_->order(tileBins(), order_, moved().cell);
    gather(permutation_);
  }
  std::vector<Newcomer> newcomers = firstNewcomers_.get();
  const std::vector<uint> census = takenCensus_.get();
  listedCount_ = census[listedCountWord];
  std::array speeds{census[0], census[1], census[2], census[3]};
  device_->ranks().max(speeds);
  const auto speedIn = [&](uint word) { return std::sqrt(double{uintBitsToFloat(speeds[word])}); };
  topSpeeds_ = {speedIn(topSpeedWord), speedIn(carriedSpeedWord), speedIn(guidedSpeedWord)};
  newcomerCount_ = census[newcomerCountWord];
  if (newcomerCount_ > newcomers_.size()) {
    device_->reserve(newcomers_, newcomerCount_);
    takeCensus();
  }

  if (newcomerCount_ > usualNewcomers) newcomers = device_->download(newcomers_.from(0), newcomerCount_);

  std::map<ivec3, WetTile, TileOrder> newTiles;
  for (const Newcomer& newcomer : std::span(newcomers).first(newcomerCount_)) {
    WetTile& wet = newTiles.try_emplace(newcomer.tile, newcomer.tile).first->second;
    wet.octants |= 1u << octantOf(numberInBox(ivec3(tileSide), ivec3(newcomer.offset)));
    ++wet.particles;
  }
  wetTiles_.clear();
  for (const auto& [tile, wet] : newTiles) wetTiles_.push_back(wet);

  const TileTable& table = tiles_->table();
  for (uint i = 0; i < table.size(); ++i) {
    uint octants = 0;
    for (uint octant = 0; octant < 8; ++octant) octants |= census[8 * table.slots()[i] + octant] << octant;
    if (octants != 0) wetTiles_.push_back({table.tiles()[i], octants});
  }
  std::ranges::inplace_merge(wetTiles_, wetTiles_.begin() + std::ssize(newTiles), TileOrder(),
                             &WetTile::tile);
  if (device_->isSplit()) gatherCensus();
}

void ParticleStore::assignBins() {
  std::vector<uint> slots(wetTiles_.size());
  std::ranges::transform(wetTiles_, slots.begin(),
                         [&](const WetTile& wet) { return tiles_->table().slotOf(wet.tile); });
  if (device_->isSplit()) {
    const auto isWet = [&](ivec3 tile) {
      return std::ranges::binary_search(allWetTiles_, tile, TileOrder(), &WetTile::tile);
    };
    std::ranges::copy(ghosts_.chooseTiles(isWet), std::back_inserter(slots));
  }
  std::vector<uint> counts(3);
  counts[wetCountWord] = wetTiles_.size();
  counts[wetAndGhostCountWord] = slots.size();
  counts[binCountWord] = (wetTiles_.size() + 1) * tileCells + 1;
  std::vector<uint> firstBins(tiles_->table().slotCount());
  for (uint i = 0; i < slots.size(); ++i) firstBins[slots[i]] = (i + 1) * tileCells;
  device_->upload(binCounts_.from(0), counts);
  device_->upload(wetSlots_.words(), slots);
  device_->upload(firstBins_.words(), firstBins);
  device_->reserve(starts_, (slots.size() + 1) * tileCells + 2);
}

void ParticleStore::sort(const Gather& gather) {
  const SettleNewcomersArgs settle{.grid = tiles_->grid(), .particles = moved(), .newcomers = newcomers_};
  if (lists_) {
    if (newcomerCount_ > 0) {
      device_->reserve(census_, std::size_t{8} * tiles_->capacity());
      lists_->settle(settle, newcomerCount_);
      lists_->count(tileBins(), census_);
      lists_->order(tileBins(), order_, moved().cell);
      gather(permutation_);
    }
    lists_->noteOrdered();
    attributes_.endPermutation("cell");
    sortedCount_ = std::exchange(count_, listedCount_ + newcomerCount_);
    return;
  }

  if (newcomerCount_ > 0) device_->run(settle, newcomerCount_);
  const std::optional<Arrivals> arrivals = device_->isSplit() ? std::optional(migrate()) : std::nullopt;
  assignBins();

  sortedCount_ = count_;
  const Uints keys = attributes_.scratch();
  device_->run(
      FindBinsArgs{
          .bins = bins(), .cells = moved().cell, .keys = keys, .binCount = binCounts_.from(binCountWord)},
      count_);
  device_->sort(keys, count_, order_, starts_, {binCounts_.from(binCountWord), 1, uint(starts_.size() - 1)});
  if (arrivals) {
    orderArrivals(*arrivals);
    takeStock();
  }
  attributes_.permute(order_, count_);
}

CellRegion ParticleStore::occupiedRegion() const {
  if (allWetTiles().empty()) return {};
  ivec3 low = allWetTiles().front().tile;
  ivec3 high = low;
  for (const WetTile& wet : allWetTiles()) {
    low = min(low, wet.tile);
    high = max(high, wet.tile);
  }
  return {cornerOfTile(low), tileSide * (high - low + 1)};
}

void ParticleStore::selectActiveRows(RowSet& rows) const {
  const MarkActiveRowsArgs mark{.bins = bins(), .wetSlots = wetSlots(), .marks = rows.marks()};
  if (rows.commitsInChain())
    return device_->run(
        SelectActiveRowsArgs{
            .mark = mark, .wetTileCount = wetTileCount().counter, .commit = rows.commitInChain()},
        1);
  device_->run(mark, wetTileCount(tileSide));
  rows.collectAndCommit();
}

}  // namespace meniscus
