#include "grid/tiles.h"

#include <fmt/format.h>
#include <algorithm>

#include "grid/tile_kernels.h"
#include "meniscus/error.h"

namespace meniscus {

namespace {

/// Down to a grid that is four cells across.
uint levelsFor(const std::vector<ivec3>& tiles) {
  int side = 1;
  for (int axis = 0; axis < 3 && !tiles.empty(); ++axis) {
    const auto [low, high] = std::ranges::minmax(tiles, {}, [&](ivec3 tile) { return tile[axis]; });
    side = max(side, high[axis] - low[axis] + 1);
  }
  uint levels = 2;
  for (; side > 1; side = (side + 1) / 2) ++levels;
  return levels;
}

}  // namespace

Tiles::Tiles(Device& device, const Tiles* finest, uint level)
    : device_(&device),
      finest_(finest != nullptr ? finest : this),
      level_(level),
      table_(device),
      borders_(Bisection(device.ranks().size())),
      halo_(device, finest_, this, level) {
  if (device.isSplit() && level == 0) {
    whole_.emplace(device);
    device.replace(cuts_, bisection().cuts());
    device.reserve(innerFirst_, 0);
  }
  if (device.info().kind == DeviceKind::cpu) pairLinks_ = allocateList(tileCells / 16 * linksPerPair);
  link(nullptr);
}

Tiles::~Tiles() = default;

Grid Tiles::hostGrid() const {
  return {table_.hostView(), {const_cast<uint*>(links_.data())}, {}, grid().fieldSize};
}

TileArray Tiles::allocateField(uint components, uint wordsPerTile) const {
  return allocate({wordsPerTile, components, true});
}

TileArray Tiles::allocateList(uint wordsPerTile) const { return allocate({wordsPerTile, 1, false}); }

TileArray Tiles::allocate(TileArray::Storage storage) const {
  storage.stride = std::size_t{capacity_} * storage.wordsPerTile + TileArray::margin;
  storage.words = device_->allocate<uint>(TileArray::margin + storage.components * storage.stride);
  TileArray array;
  array.storage_ = std::make_shared<TileArray::Storage>(std::move(storage));
  std::erase_if(arrays_, [](const auto& other) { return other.expired(); });
  arrays_.push_back(array.storage_);
  return array;
}

std::size_t Tiles::bytesPerTile() const {
  std::size_t words = linksPerTile;
  for (const auto& known : arrays_) {
    if (const auto array = known.lock()) words += std::size_t{array->wordsPerTile} * array->components;
  }
  return words * sizeof(uint);
}

void Tiles::assign(std::vector<ivec3> tiles) {
  if (whole_) return assign(std::move(tiles), {}, bisection());
  if (tiles != table_.tiles() || !coarser_) store(std::move(tiles));
}

void Tiles::store(std::vector<ivec3> tiles) {
  if (tiles.size() >= mostTiles)
    throw DeviceError(fmt::format("the liquid is spread over {} tiles of 8³ cells, and the limit is {}",
                                  tiles.size(), mostTiles));
  std::ranges::set_symmetric_difference(tiles, table_.tiles(), std::back_inserter(changes_), TileOrder());
  const uint levels = levelsFor(whole_ ? whole_->tiles() : tiles);
  place(std::move(tiles), levels, nullptr);
}

void Tiles::place(std::vector<ivec3> tiles, uint levels, const Tiles* finer) {
  levels_ = levels;
  if (tiles != table_.tiles()) {
    if (tiles.size() >= capacity_) grow(capacityFor(tiles.size()));
    std::vector<uint> slots = takeSlots(tiles);
    table_.assign(std::move(tiles), std::move(slots));
  }
  if (levels > 1) {
    if (!coarser_) coarser_ = std::unique_ptr<Tiles>(new Tiles(*device_, finest_, level_ + 1));
    const bool isGathered = finest_->whole_ && level_ + 1 == Halo::firstWholeLevel;
    const int halvings = isGathered ? Halo::firstWholeLevel : 1;
    std::vector<ivec3> parents;
    for (const ivec3 tile : (isGathered ? finest_->whole() : table_).tiles()) {
      if (parents.empty() || parents.back() != tile >> halvings) parents.push_back(tile >> halvings);
    }
    putInOrder(parents);
    coarser_->place(std::move(parents), levels - 1, this);
  }
  link(finer);
}

/// New tiles take the lowest free slots, which keeps the memory in use together.
std::vector<uint> Tiles::takeSlots(const std::vector<ivec3>& tiles) {
  std::vector<uint> slots(tiles.size());
  std::vector<bool> isTaken(capacity_);
  for (std::size_t i = 0; i < tiles.size(); ++i) isTaken[slots[i] = table_.slotOf(tiles[i])] = true;

  std::vector<uint> leaving;
  std::ranges::copy_if(table_.slots(), std::back_inserter(leaving),
                       [&](uint slot) { return !isTaken[slot]; });
  clear(leaving);

  uint next = 1;
  for (uint& slot : slots) {
    if (slot != 0) continue;
    while (isTaken[next]) ++next;
    slot = next++;
  }
  return slots;
}

std::vector<TileStream> Tiles::fieldStreams() const {
  std::vector<TileStream> streams;
  for (const auto& known : arrays_) {
    TileArray array;
    array.storage_ = known.lock();
    for (uint component = 0; array && array.storage_->isField && component < array.storage_->components;
         ++component)
      streams.push_back({array.words(component), array.storage_->wordsPerTile});
  }
  return streams;
}

void Tiles::clear(const std::vector<uint>& slots) {
  if (slots.empty()) return;
  const std::vector<TileStream> streams = fieldStreams();
  device_->replace(streams_, streams);
  device_->replace(listedSlots_, slots);
  device_->run(
      ClearTilesArgs{.streams = streams_, .slots = listedSlots_, .streamCount = uint(streams.size())},
      slots.size() * streams.size() * itemsPerTileStream);
}

void Tiles::grow(uint capacity) {
  for (const auto& known : arrays_) {
    const auto array = known.lock();
    if (!array) continue;
    const std::size_t stride = std::size_t{capacity} * array->wordsPerTile + TileArray::margin;
    Buffer<uint> words = device_->allocate<uint>(TileArray::margin + array->components * stride);
    for (uint component = 0; component < array->components; ++component) {
      device_->run(CopyWordsArgs{.source = array->words.from(TileArray::margin + component * array->stride),
                                 .target = words.from(TileArray::margin + component * stride)},
                   array->stride);
    }
    array->words = std::move(words);
    array->stride = stride;
  }
  capacity_ = capacity;
}

void Tiles::link(const Tiles* finer) {
  std::vector<uint> links(std::size_t{table_.slotCount()} * linksPerTile);
  const auto linkNeighbours = [&](uint slot, const auto& slotAt) {
    for (uint link = 0; link < 27; ++link) {
      const ivec3 step = cellOfBox(ivec3(3), link) - 1;
      links[slot * linksPerTile + link] =
          (slotAt(step) - slot) * tileCells - numberInBox(ivec3(tileSide), tileSide * step);
    }
  };
  linkNeighbours(0, [](ivec3) { return 0u; });
  for (uint i = 0; i < table_.size(); ++i) {
    const ivec3 tile = table_.tiles()[i];
    const uint slot = table_.slots()[i];
    linkNeighbours(slot, [&](ivec3 step) { return table_.slotOf(tile + step); });
    uint* own = &links[std::size_t{slot} * linksPerTile];
    if (levels_ > 1)
      own[parentLink] = coarser_->table_.slotOf(tile >> 1) * tileCells +
                        numberInBox(ivec3(tileSide), (tile & 1) * (tileSide / 2));
    // A row of coarse cells may lie over ghosts too, of which most cells are stale.
    for (int number = 0; number < 8 && finer != nullptr; ++number) {
      if (const ivec3 child = 2 * tile + cornerOfCube(number); !finer->whole_ || finer->owns(child))
        own[firstChildLink + number] = finer->table_.slotOf(child) * tileCells;
    }
  }
  if (links != links_) {
    device_->replace(storedLinks_, links);
    std::swap(links, links_);
    if (pairLinks_) linkPairs(links);
  }

  std::vector<uint> order{uint(own().size())};
  if (!whole_) order.insert(order.end(), table_.slots().begin(), table_.slots().end());
  for (const ivec3 tile : own_) order.push_back(table_.slotOf(tile));
  device_->replace(order_, order);
}

void Tiles::linkPairs(const std::vector<uint>& before) {
  std::vector<uint> slots;
  for (std::size_t first = 0; first < links_.size(); first += linksPerTile) {
    if (first >= before.size() || !std::equal(&links_[first], &links_[first + 27], &before[first]))
      slots.push_back(first / linksPerTile);
  }
  device_->replace(listedSlots_, slots);
  device_->run(LinkPairsArgs{.grid = grid(), .slots = listedSlots_}, slots.size() * tileCells / 16);
}

}  // namespace meniscus
