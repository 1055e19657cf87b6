#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "device/device.h"
#include "grid/tile_map.h"

namespace meniscus {

/// The order of tiles in lists and in sums, which does not depend on their slots. Threads share a list out in
/// runs, and liquid lies flat, so the cuts between those are upright. But a stencil reads every cache line of
/// the tiles beside its own along x, so those come in fours.
struct TileOrder {
  bool operator()(ivec3 a, ivec3 b) const {
    return std::tuple(a.x >> 2, a.z, a.y, a.x) < std::tuple(b.x >> 2, b.z, b.y, b.x);
  }
};

/// Sorts them, and drops repeats.
void putInOrder(std::vector<ivec3>& tiles);

/// The tiles that a region of cells touches.
CellRegion tilesOf(const CellRegion& cells);

/// Which may be too many for 32 bits.
inline double countOf(const CellRegion& region) {
  return double(region.size.x) * region.size.y * region.size.z;
}

CellRegion overlapOf(const CellRegion& a, const CellRegion& b);

/// With those for a search that runs off the end.
inline std::size_t entriesOf(const TileMap& map) { return (std::size_t{1} << (32 - map.shift)) + map.probes; }

/// A TileMap with the arrays that it points to, on the host and on a device.
class TileTable {
 public:
  explicit TileTable(Device& device);

  /// `tiles` are in order. Without `slots`, they take those from 1 up. Earlier views are no longer valid.
  void assign(std::vector<ivec3> tiles, std::vector<uint> slots = {});

  const TileMap& view() const { return view_; }
  const TileMap& hostView() const { return hostView_; }
  uint slotOf(ivec3 tile) const { return slotOfTile(hostView_, tile); }

  const std::vector<ivec3>& tiles() const { return tiles_; }
  const std::vector<uint>& slots() const { return slots_; }
  uint size() const { return tiles_.size(); }
  /// One more than the highest slot.
  uint slotCount() const { return corners_.size(); }
  /// The box of cells around all the tiles.
  const CellRegion& cells() const { return cells_; }

  /// Calls `visit(tile, slot)`, in order, for each that the cells touch.
  template <class Visit>
  void forEachTouching(const CellRegion& cells, const Visit& visit) const {
    const CellRegion box = tilesOf(overlapOf(cells, cells_));
    if (countOf(box) > size()) {
      for (uint i = 0; i < size(); ++i) {
        if (isInRegion(box, tiles_[i])) visit(tiles_[i], slots_[i]);
      }
      return;
    }
    const ivec3 end = box.low + box.size;
    for (int first = box.low.x; first < end.x; first = (first | 3) + 1) {
      const ivec3 part(min((first | 3) + 1, end.x) - first, box.size.y, box.size.z);
      for (uint i = 0; i < volumeOf(part); ++i) {
        const ivec3 tile = ivec3(first, box.low.y, box.low.z) + cellOfBox(part, i);
        if (const uint slot = slotOf(tile); slot != 0) visit(tile, slot);
      }
    }
  }

 private:
  void chooseHash(ivec3 sides);

  Device* device_;
  std::vector<ivec3> tiles_;
  std::vector<uint> slots_;
  CellRegion cells_{};
  std::vector<TileEntry> entries_;
  std::vector<ivec3> corners_;
  Buffer<TileEntry> storedEntries_;
  Buffer<ivec3> storedCorners_;
  TileMap hostView_{};
  TileMap view_{};
};

}  // namespace meniscus
