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
  /// Of the tiles in its list. A rank's inner ones may come first, for `runBesideSharing`.
  enum class Order { ofTiles, innerFirst };

  /// `tiles` must outlive this.
  RowSet(Device& device, const Tiles& tiles, uint components, Order order = Order::ofTiles);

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
  /// The same, where a kernel may have marked the rows of other ranks.
  void collectAndCommit() {
    halo().collectFlags(marks_, rowOf(tileCells));
    commit();
  }
  /// The first row of each tile in the list, and then its end. Waits for the device.
  std::vector<uint> tileStarts() const;

  /// Zeroes any fields on the rows.
  void clear(Floats fields, uint components) const;
  /// Over all ranks.
  void sum(const DotProduct& dot) const;
  /// Where to add a term that belongs to no cell, and that every rank has, before that.
  Floats looseTerm(const DotProduct& dot) const { return usesGroups_ ? dot.terms : looseTerm_; }

  Halo& halo() const { return tiles_->halo(); }
  /// Calls `pass(firstRow, cells)` for parts of the list, so that the inner rows are done while the halo of
  /// the field that it reads is on its way.
  template <class Pass>
  void runBesideSharing(Floats field, const Pass& pass) const {
    halo().beginSharing(field);
    if (innerRows_ > 0) pass(0u, Count(innerRows_ * rowLength));
    halo().finishSharing(field);
    pass(innerRows_, innerRows_ > 0 ? Count(outerRows_ * rowLength) : cellCount());
  }

  /// For a GPU that is alone; see row_group_kernels.h.
  bool usesGroups() const { return usesGroups_; }
  uint tileItems() const { return max(tiles_->table().size(), 1u); }
  RowsByTile byTile() const;
  /// A dispatch can make two sums, numbered 0 and 1.
  TileSum sumInto(Floats result, uint number = 0) const;
  /// Whether one workgroup gets through `commit` in about the time of the dispatches that it saves.
  bool commitsInChain() const;
  CommitRowsArgs commitInChain() const;

  const Tiles& tiles() const { return *tiles_; }
  Grid grid() const { return tiles_->grid(); }
  Uints rows() const { return rows_; }
  Count rowCount() const { return {count_, 1, rowOf(tiles_->capacity() * tileCells)}; }
  Count cellCount() const { return {count_, rowLength, tiles_->capacity() * tileCells}; }

 private:
  Device* device_;
  const Tiles* tiles_;
  uint components_;
  Order order_;
  bool usesGroups_;
  uint innerRows_ = 0;
  uint outerRows_ = 0;
  TileArray marks_;
  TileArray layerStarts_;
  TileArray rows_;
  TileArray sums_;
  Buffer<uint> count_;  ///< Of rows.
  Buffer<uint> arrivals_;
  Buffer<float> looseTerm_;
  TileArray fields_;
};

}  // namespace meniscus
