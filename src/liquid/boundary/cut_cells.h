#pragma once

#include "device/index_set.h"
#include "grid/bins.h"
#include "liquid/boundary/cut_fields.h"

namespace meniscus {

/// Cells this near the edge of the covered region may be wrong.
constexpr int cutEdge = 4;

class CutCells {
 public:
  CutCells(Device& device, const Grid& grid, const Container& container, bool hasThinWalls);

  const CutFields& fields() const { return fields_; }
  void setLists(const ShapeLists& lists) { fields_.container.colliders.lists = lists; }
  /// The fields start empty. This fills them in, over a region that only grows.
  void cover(const CellRegion& wanted);
  const CellRegion& covered() const { return covered_; }
  /// Cut off at the grid's ends.
  CellRegion regionAround(const Bounds& bounds, float margin) const;
  /// Follows solids that have moved within these regions, at most one for each, near the particles in `bins`
  /// and in `enclosing`.
  void update(const std::vector<CellRegion>& regions, const Bins& bins, const CellRegion& enclosing);

 private:
  void cut(const CellRegion& region);
  void cut(const CutRange& range, Count cells);

  Device* device_;
  Buffer<float> openArea_;
  Buffer<float> openShare_;
  Buffer<float> weightOfSites_;
  Buffer<uint> sites_;
  Buffer<float> distances_;  ///< These two hold the fields that only solids need.
  Buffer<uint> words_;
  Buffer<uint> brickStates_;
  Buffer<CellRegion> regions_;
  IndexSet chosenBricks_;
  CutFields fields_;
  CellRegion covered_{};
};

}  // namespace meniscus
