#pragma once

#include "device/device.h"
#include "geometry/bounds.h"
#include "liquid/boundary/shape_lists.h"

namespace meniscus {

/// ShapeLists with the arrays that they point to.
class ShapeBins {
 public:
  /// The cubes cover `region`. They are the smallest, from 4 cells up, of which there are at most
  /// `mostCubes`.
  ShapeBins(Device& device, const CellRegion& region, std::uint64_t mostCubes);

  /// Lists each shape wherever its bounds come within `reach`: in the given order, or else by number. Earlier
  /// views are no longer valid.
  void fill(std::span<const Bounds> bounds, float reach, std::span<const uint> order = {});
  const ShapeLists& view() const { return lists_; }

 private:
  Device* device_;
  ShapeLists lists_;
  Buffer<uint> starts_;
  Buffer<uint> entries_;
};

}  // namespace meniscus
