#pragma once

#include "device/device.h"
#include "liquid/boundary/cut_fields.h"

namespace meniscus {

/// Cells this near the edge of the covered region may be wrong.
constexpr int cutEdge = 3;

class CutCells {
 public:
  CutCells(Device& device, const Grid& grid, const Container& container,
           const std::vector<uint>& isSolidMoving);

  const CutFields& fields() const { return fields_; }
  /// The fields start empty. This fills them in, over a region that only grows.
  void cover(const CellRegion& wanted);
  const CellRegion& covered() const { return covered_; }
  /// Cut off at the grid's ends.
  CellRegion regionAround(const Bounds& bounds, float margin) const;
  /// Follows solids that have moved within these regions.
  void update(const std::vector<CellRegion>& regions);

 private:
  Device* device_;
  Buffer<float> openArea_;
  Buffer<float> openShare_;
  Buffer<float> solidDistance_;
  Buffer<uint> nearestSolid_;
  Buffer<uint> isSolidMoving_;
  Buffer<uint> sites_;
  Buffer<float> weightOfSites_;
  CutFields fields_;
  CellRegion covered_{};
};

}  // namespace meniscus
