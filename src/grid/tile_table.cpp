#include "grid/tile_table.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace meniscus {

void putInOrder(std::vector<ivec3>& tiles) {
  std::ranges::sort(tiles, TileOrder());
  tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
}

CellRegion tilesOf(const CellRegion& cells) {
  if (countOf(cells) == 0) return {};
  return {tileOf(cells.low), tileOf(cells.low + cells.size - 1) - tileOf(cells.low) + 1};
}

CellRegion overlapOf(const CellRegion& a, const CellRegion& b) {
  const ivec3 low = max(a.low, b.low);
  return {low, max(min(a.low + a.size, b.low + b.size) - low, 0)};
}

TileTable::TileTable(Device& device) : device_(&device) { assign({}); }

/// Where the tiles fill a fair share of their box, each place in it gets an entry of its own, and no search
/// takes a second try. Otherwise this is Knuth's multiplicative hash, with linear probing.
void TileTable::chooseHash(ivec3 sides) {
  const double places = countOf({ivec3(0), sides});
  const bool isDirect = places <= 16.0 * size() + 1024;
  const uint entries = std::bit_ceil(max(isDirect ? uint(places) : 4 * size(), 2u));
  hostView_.shift = std::countl_zero(entries) + 1;
  hostView_.factors = isDirect ? uvec3(1, sides.x, sides.x * sides.y) << hostView_.shift
                               : uvec3(0xd1b54a33u, 0xabc98389u, 0x8cb92ba7u);
  entries_.assign(entries, {});
}

void TileTable::assign(std::vector<ivec3> tiles, std::vector<uint> slots) {
  tiles_ = std::move(tiles);
  slots_ = std::move(slots);
  if (slots_.empty()) {
    slots_.resize(size());
    std::iota(slots_.begin(), slots_.end(), 1);
  }

  ivec3 low = tiles_.empty() ? ivec3(0) : tiles_.front();
  ivec3 end = low;
  for (const ivec3 tile : tiles_) {
    low = min(low, tile);
    end = max(end, tile + 1);
  }
  cells_ = {cornerOfTile(low), tileSide * (end - low)};
  chooseHash(end - low);

  corners_.assign(slots_.empty() ? 1 : std::ranges::max(slots_) + 1, ivec3(0));
  hostView_.probes = 1;
  for (uint i = 0; i < size(); ++i) {
    const uint first = hashOfTile(hostView_, tiles_[i]);
    uint place = first;
    while (place < entries_.size() && entries_[place].slot != 0) ++place;
    if (place == entries_.size()) entries_.emplace_back();
    entries_[place] = {tiles_[i], slots_[i]};
    hostView_.probes = max(hostView_.probes, place - first + 1);
    corners_[slots_[i]] = cornerOfTile(tiles_[i]);
  }
  entries_.resize(entriesOf(hostView_));

  hostView_.entries = {entries_.data()};
  hostView_.corners = {corners_.data()};
  device_->replace(storedEntries_, entries_);
  device_->replace(storedCorners_, corners_);
  view_ = hostView_;
  view_.entries = storedEntries_;
  view_.corners = storedCorners_;
}

}  // namespace meniscus
