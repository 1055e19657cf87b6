#pragma once

#include <vector>

#include "grid/tile_table.h"

namespace meniscus {

/// Gathers a set of tiles, quickly where most are among those of a table.
class TileSelection {
 public:
  /// `known` must outlive this.
  explicit TileSelection(const TileTable& known) : known_(&known), isChosen_(known.slotCount()) {}

  void add(ivec3 tile) {
    const uint slot = known_->slotOf(tile);
    isChosen_[slot] = 1;
    if (slot == 0) others_.push_back(tile);
  }
  void addBox(const CellRegion& tiles);

  /// In order.
  std::vector<ivec3> list();

 private:
  const TileTable* known_;
  std::vector<char> isChosen_;  ///< By slot.
  std::vector<ivec3> others_;
};

}  // namespace meniscus
