#pragma once

#include "grid/tiles.h"

namespace meniscus {

struct CommitRowsArgs;
struct RowsByTile;
struct TileSum;

/// A sum over the cells of a RowSet. A pass leaves a term for each.
struct DotProduct {
  Floats terms;
  Floats result;
};

/// The rows of a grid on which some work is done, and fields that are zero everywhere else.
class RowSet {
 public:
  /// `tiles` must outlive this.
  RowSet(Device& device, const Tiles& tiles, uint components);

  /// The field that starts at this component.
  Floats field(uint component) const { return fields_.floats(component); }

  /// If that is another number, the fields are new, and zero.
  void setComponents(uint components) {
    if (std::exchange(components_, components) != components) fields_ = tiles_->allocateField(components);
  }

  /// Not zero for the set's rows. To change the set, a kernel marks every row that belongs with 1, and
  /// `commit` follows, which adds the other row of each pair. It must also follow a change of the tiles,
  /// before the list is used.
  Uints marks() const { return marks_; }
  void commit();

  /// Zeroes any fields on the rows.
  void clear(Floats fields, uint components) const;
  void sum(const DotProduct& dot) const;

  /// For a GPU's kernels; see row_group_kernels.h.
  bool isOnGpu() const { return isOnGpu_; }
  uint tileItems() const { return max(tiles_->table().size(), 1u); }
  RowsByTile byTile() const;
  TileSum sumInto(Floats result) const;
  CommitRowsArgs commitInChain() const;

  const Tiles& tiles() const { return *tiles_; }
  Grid grid() const { return tiles_->grid(); }
  Uints rows() const { return rows_; }
  Count rowCount() const { return {count_, 1, rowOf(tiles_->capacity() * tileCells)}; }
  Count pairCount() const { return {count_.from(1), 1, rowOf(tiles_->capacity() * tileCells) / 2}; }
  Count cellCount() const { return {count_, rowLength, tiles_->capacity() * tileCells}; }

 private:
  Device* device_;
  const Tiles* tiles_;
  uint components_;
  bool isOnGpu_;
  TileArray marks_;
  TileArray layerStarts_;
  TileArray rows_;
  TileArray sums_;
  Buffer<uint> count_;  ///< Of rows, and of pairs.
  Buffer<uint> arrivals_;
  TileArray fields_;
};

}  // namespace meniscus
