#pragma once

#include <optional>

#include "device/index_set.h"
#include "geometry/bounds.h"
#include "grid/bisection.h"
#include "grid/tile_table.h"
#include "surface/field.h"

namespace meniscus {

struct Container;

/// The storage of a Field, which starts as all air. To change it: `layOut`, mark the bricks that need nodes
/// and set `isFull` for the rest, compact the set, write the nodes, and call `findCrossings`.
class SurfaceField {
 public:
  SurfaceField(Device& device, const Bounds& domain);

  /// On these tiles, which are in order; see TileTable::assign. Earlier views are no longer valid.
  void layOut(const std::vector<ivec3>& tiles, const std::vector<uint>& slots = {});

  Field view() const;
  uint brickCount() const { return 8 * table_.slotCount(); }
  IndexSet& detailedBricks() { return *detailed_; }
  void findCrossings();
  /// For a pass that reads the nodes and writes them anew. Earlier views are not valid after the second.
  Floats nextNodes();
  void takeNextNodes() { std::swap(nodes_, nextNodes_); }
  /// Takes effect with `layOut`.
  void setDomain(const Bounds& domain);

  /// In solver cells, within the container, and over all ranks. Waits for the device.
  double volume(const Container& container, const Bisection& bisection = Bisection());

 private:
  Device* device_;
  CellRegion domain_;  ///< In bricks.
  TileTable table_;
  std::optional<IndexSet> detailed_;  ///< It may have room for more bricks than there are.
  Buffer<uint> isFull_;
  Buffer<float> nodes_;
  Buffer<float> nextNodes_;
  Buffer<uint> masks_;
  Buffer<uint> crossed_;
  Buffer<float> volumes_;
};

}  // namespace meniscus
