// The tiles of a grid that exist, and the memory that goes with each. docs/grid.md has the design.
//
// The host chooses the tiles. One that stays keeps its slot, so nothing moves when others come and go. No
// result depends on slots: whatever has an order follows TileOrder.
//
// A rank of a split simulation knows all the tiles, but stores only its own and the ghosts around those.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "grid/grid.h"
#include "grid/halo.h"
#include "grid/tile_table.h"

namespace meniscus {

/// Words for each slot, in one component or several. Its addresses hold until its Tiles are next assigned.
class TileArray {
 public:
  explicit operator bool() const { return storage_ != nullptr; }

  /// Null for an array that was never allocated.
  Uints words(uint component = 0) const {
    return storage_ ? storage_->words.from(margin + component * storage_->stride) : Uints{};
  }
  Floats floats(uint component = 0) const { return {reinterpret_cast<float*>(words(component).at)}; }
  operator Uints() const { return words(); }
  operator Floats() const { return floats(); }

 private:
  friend class Tiles;

  /// Around each component, for vectors that are read in part. It also puts components in different cache
  /// sets.
  static constexpr std::size_t margin = 16;

  struct Storage {
    uint wordsPerTile;
    uint components;
    bool isField;
    std::size_t stride = 0;
    Buffer<uint> words;
  };

  std::shared_ptr<Storage> storage_;
};

/// Zero is the same in both.
inline Uints asWords(Floats field) { return {reinterpret_cast<uint*>(field.at)}; }

class Tiles {
 public:
  /// Keeps every index within 32 bits.
  static constexpr uint mostTiles = 1 << 18;

  /// Starts with none.
  explicit Tiles(Device& device) : Tiles(device, nullptr, 0) {}
  Tiles(const Tiles&) = delete;
  Tiles& operator=(const Tiles&) = delete;
  ~Tiles();

  /// `tiles` are in order. Coarser grids follow. Throws DeviceError if there are too many.
  void assign(std::vector<ivec3> tiles);
  /// For a rank, in split_tiles.cpp. It also stores those in `kept`. Tiles whose owner changes take their
  /// fields along.
  void assign(std::vector<ivec3> whole, const std::vector<ivec3>& kept, const Bisection& bisection);
  /// In cells: how far from its own a rank has ghosts.
  void setGhostDepth(int depth) { ghostDepth_ = depth; }
  /// The tiles that have come or gone since the last call.
  std::vector<ivec3> takeChanges() { return std::exchange(changes_, {}); }

  /// Holds until the next `assign`.
  Grid grid() const {
    return {table_.view(), storedLinks_, pairLinks_, uint(capacity_ * tileCells + TileArray::margin)};
  }
  /// The same, for the host to index with.
  Grid hostGrid() const;
  /// Those that are stored.
  const TileTable& table() const { return table_; }
  /// Those of all ranks. Its slots are the others' only in a process that is alone.
  const TileTable& whole() const { return whole_ ? *whole_ : table_; }
  /// Those that kernels run on.
  const std::vector<ivec3>& own() const { return whole_ ? own_ : table_.tiles(); }
  /// Their slots, in order.
  Uints order() const { return order_.from(1); }
  /// The same, but first the `innerCount` that have no ghost beside them.
  Uints innerFirst() const { return whole_ ? innerFirst_ : order(); }
  uint innerCount() const { return innerCount_; }
  Count count(uint itemsEach = 1) const { return {order_, itemsEach, capacity_ * itemsEach}; }
  /// Slots that the arrays have room for, which is more than there are tiles.
  uint capacity() const { return capacity_; }
  /// The margin is wide while it costs little, since growing copies every array.
  static uint capacityFor(uint tiles) { return tiles + min(tiles, max(tiles / 4, 2048u)) + 16; }

  /// It is zero in each tile that comes.
  TileArray allocateField(uint components = 1, uint wordsPerTile = tileCells) const;
  /// For lists, whose length goes with the number of tiles. It keeps what it holds.
  TileArray allocateList(uint wordsPerTile) const;

  /// What the arrays allocated so far take for each slot.
  std::size_t bytesPerTile() const;

  const Bisection& bisection() const { return borders_.bisection(); }
  Partition partition() const { return {cuts_, device_->ranks().size(), device_->ranks().rank()}; }
  bool owns(ivec3 tile) const { return bisection().ownerOf(tile) == device_->ranks().rank(); }
  Halo& halo() const { return halo_; }
  /// In order, with the other rank: the own tiles that it reaches, and its tiles that this rank does.
  using BorderVisit = std::function<void(uint rank, ivec3 tile, ColumnMask columns)>;
  void forEachBorder(Reach reach, const BorderVisit& own, const BorderVisit& ghost) const;
  /// Of items that are counted in some own tiles: those that all ranks have in the tiles before each, and
  /// then the total.
  std::vector<std::uint64_t> startsInWhole(const std::vector<TileLoad>& counts) const;

  /// How many grids the multigrid needs for the present tiles, with this one.
  uint levels() const { return levels_; }
  /// If there is more than one level.
  const Tiles& coarser() const { return *coarser_; }

 private:
  Tiles(Device& device, const Tiles* finest, uint level);

  TileArray allocate(TileArray::Storage storage) const;
  std::vector<TileStream> fieldStreams() const;
  void store(std::vector<ivec3> tiles);
  using TilesByRank = std::map<uint, std::vector<ivec3>>;
  void handOver(const TilesByRank& leaving, const TilesByRank& arriving);
  void place(std::vector<ivec3> tiles, uint levels, const Tiles* finer);
  std::vector<uint> takeSlots(const std::vector<ivec3>& tiles);
  void clear(const std::vector<uint>& slots);
  void grow(uint capacity);
  void link(const Tiles* finer);
  /// Of the tiles whose neighbours are not as in `before`.
  void linkPairs(const std::vector<uint>& before);

  Device* device_;
  const Tiles* finest_;
  uint level_;
  TileTable table_;
  uint capacity_ = 2;
  uint levels_ = 1;
  std::vector<ivec3> changes_;
  std::vector<uint> links_;
  Buffer<uint> storedLinks_;
  TileArray pairLinks_;
  Buffer<uint> order_;  ///< The count, and then the slots.
  Buffer<uint> listedSlots_;
  Buffer<TileStream> streams_;
  mutable std::vector<std::weak_ptr<TileArray::Storage>> arrays_;
  std::unique_ptr<Tiles> coarser_;  ///< Once made it stays, since arrays may lie on it.

  std::optional<TileTable> whole_;  ///< On a rank's finest grid, which alone uses the members after it.
  std::vector<ivec3> own_;
  Buffer<uint> innerFirst_;
  uint innerCount_ = 0;
  int ghostDepth_ = tileSide;
  Buffer<ivec3> cuts_;
  mutable Borders borders_;
  mutable Halo halo_;
};

}  // namespace meniscus
