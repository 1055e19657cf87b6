#include "grid/halo.h"

#include <bit>

#include "grid/tiles.h"

namespace meniscus {

Halo::Halo(Device& device, const Tiles* finest, const Tiles* tiles, uint level)
    : device_(&device),
      finest_(finest),
      tiles_(tiles),
      level_(level),
      isIdle_(!device.isSplit() || level >= firstWholeLevel),
      exchange_(device) {}

void Halo::forgetRoutes() {
  for (auto& [reach, routes] : byReach_) routes.isCurrent = false;
  ring_.isCurrent = false;
  cellsOfTiles_.reset();
}

uint Halo::firstCellOf(ivec3 finestTile) const {
  const int level = int(level_);
  return tiles_->table().slotOf(finestTile >> level) * tileCells +
         numberInBox(ivec3(tileSide), (finestTile & ((1 << level) - 1)) * (tileSide >> level));
}

template <class Add>
void Halo::findRoutes(Routes& routes, Reach reach, const Add& add) {
  PlacesByRank sends;
  PlacesByRank receives;
  finest_->forEachBorder(
      reach, [&](uint rank, ivec3 tile, ColumnMask columns) { add(tile, columns, sends[rank]); },
      [&](uint rank, ivec3 tile, ColumnMask columns) { add(tile, columns, receives[rank]); });
  routes.sends.assign(*device_, sends);
  routes.receives.assign(*device_, receives);
}

const Halo::Routes& Halo::cellsWithin(Reach reach) {
  KeptRoutes& routes = byReach_[reach];
  if (std::exchange(routes.isCurrent, true)) return routes;
  // A coarse column is found by the first of the finest ones under it.
  constexpr ColumnMask firstOfParents[] = {~ColumnMask{0}, 0x0055005500550055, 0x0000001100000011};
  findRoutes(
      routes, {reach.below << level_, reach.above << level_},
      [&](ivec3 tile, ColumnMask columns, std::vector<uint>& places) {
        const uint first = firstCellOf(tile);
        for (uint z = 0; z < tileSide && level_ == 0; ++z) {
          if ((columns >> tileSide * z & 255) != 255) continue;
          columns ^= ColumnMask{255} << tileSide * z;
          for (uint y = 0; y < tileSide; ++y)
            places.push_back((first + cellOfRow(tileSide * z + y, 0)) | isRow);
        }
        for (columns &= firstOfParents[level_]; columns != 0; columns &= columns - 1) {
          const int bit = std::countr_zero(columns);
          places.push_back(first + numberInBox(ivec3(tileSide), ivec3(bit % 8, 0, bit / 8) >> int(level_)));
        }
      });
  return routes;
}

const Halo::Routes& Halo::ring() {
  if (!std::exchange(ring_.isCurrent, true))
    findRoutes(ring_, 1, [&](ivec3 tile, ColumnMask, std::vector<uint>& places) {
      places.push_back(tiles_->table().slotOf(tile));
    });
  return ring_;
}

PlacedWords Halo::columnsOf(Uints field, uint components) const {
  return {.words = field,
          .scale = 1,
          .size = uint(tileSide) >> level_,
          .stride = rowLength,
          .components = components,
          .componentStride = tiles_->grid().fieldSize};
}

void Halo::share(Floats field, uint components, Reach reach) { share(asWords(field), components, reach); }

void Halo::share(Uints field, uint components, Reach reach) {
  if (isIdle_) return;
  const auto& [sends, receives] = cellsWithin(reach);
  exchange_.begin(columnsOf(field, components), sends, receives);
  exchange_.finish(columnsOf(field, components), receives);
}

void Halo::beginSharing(Floats field) {
  if (!isIdle_) exchange_.begin(columnsOf(asWords(field), 1), cellsWithin(1).sends, cellsWithin(1).receives);
}

void Halo::finishSharing(Floats field) {
  if (!isIdle_) exchange_.finish(columnsOf(asWords(field), 1), cellsWithin(1).receives);
}

void Halo::collect(Uints field, uint components, Reach reach, uint operation) {
  if (isIdle_) return;
  const auto& [own, ghosts] = cellsWithin(reach);
  exchange_.begin(columnsOf(field, components), ghosts, own, true);
  exchange_.finish(columnsOf(field, components), own, operation);
}

void Halo::clearGhosts(Uints field, uint components) {
  if (isIdle_) return;
  device_->run(ClearSlotsArgs{.slots = ring().receives.places,
                              .fields = field,
                              .fieldSize = tiles_->grid().fieldSize,
                              .components = components,
                              .wordsPerTile = tileCells},
               ring().receives.size);
}

void Halo::shareByTile(Uints words, uint wordsPerTile) {
  if (isIdle_) return;
  exchange_.begin(wordsTogether(words, wordsPerTile), ring().sends, ring().receives);
  exchange_.finish(wordsTogether(words, wordsPerTile), ring().receives);
}

void Halo::clearByTile(Uints words, uint wordsPerTile) {
  if (isIdle_) return;
  device_->run(
      ClearSlotsArgs{
          .slots = ring().receives.places, .fields = words, .components = 1, .wordsPerTile = wordsPerTile},
      ring().receives.size);
}

void Halo::collectFlags(Uints flags, uint flagsPerTile) {
  if (isIdle_) return;
  exchange_.begin(wordsTogether(flags, flagsPerTile), ring().receives, ring().sends, true);
  exchange_.finish(wordsTogether(flags, flagsPerTile), ring().sends, raiseWords);
}

void Halo::shareItems(Uints words, uint length, const std::function<std::vector<uint>(uint)>& placesIn) {
  findRoutes(items_, 1, [&](ivec3 tile, ColumnMask, std::vector<uint>& places) {
    std::ranges::copy(placesIn(tiles_->table().slotOf(tile)), std::back_inserter(places));
  });
  exchange_.begin(wordsTogether(words, length), items_.sends, items_.receives);
  exchange_.finish(wordsTogether(words, length), items_.receives);
}

const std::vector<uint>& Halo::cellsOfTiles() {
  if (cellsOfTiles_) return *cellsOfTiles_;
  std::vector<uint>& cells = cellsOfTiles_.emplace();
  PlacesByRank byOwner;
  for (const ivec3 tile : finest_->whole().tiles())
    byOwner[finest_->bisection().ownerOf(tile)].push_back(cells.emplace_back(firstCellOf(tile)));
  items_.receives.assign(*device_, byOwner);
  items_.sends.assign(*device_, {{0, byOwner[device_->ranks().rank()]}});
  return cells;
}

void Halo::gather(Floats field, uint components) {
  cellsOfTiles();
  const PlacedWords cells = columnsOf(asWords(field), components);
  const Uints records = exchange_.outgoing(std::size_t{items_.receives.size} * components);
  device_->run(PackWordsArgs{.packing = {cells, items_.sends.places, records, components}},
               items_.sends.size);
  std::vector<std::uint64_t> starts(device_->ranks().size() + 1);
  for (const auto& [rank, count] : items_.receives.counts)
    std::for_each(starts.begin() + rank + 1, starts.end(),
                  [words = count * components](std::uint64_t& start) { start += words; });
  device_->upload(records,
                  device_->ranks().gather(
                      device_->download(records, std::size_t{items_.sends.size} * components), starts));
  device_->run(UnpackWordsArgs{.packing = {cells, items_.receives.places, records, components}},
               items_.receives.size);
}

}  // namespace meniscus
