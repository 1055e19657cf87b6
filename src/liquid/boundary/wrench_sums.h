#pragma once

#include <span>

#include "geometry/free_body.h"
#include "liquid/boundary/colliders.h"
#include "liquid/boundary/wrench_kernels.h"

namespace meniscus {

inline Mobility onDevice(const SpatialMatrix& matrix) {
  return {matrix.linear, matrix.coupling, matrix.angular};
}

/// The buffers of a kernel that tallies a wrench for each solid, over the cells around it.
class WrenchSums {
 public:
  WrenchSums(Device& device, uint solids)
      : device_(&device),
        starts_(device.allocate<uint>(solids + 1)),
        sums_(device.allocate<Wrench>(solids)) {}

  /// Solids that are not chosen have no wrench. `reach` is in cells.
  void chooseBodies(const Colliders& colliders, std::span<const FreeBody> bodies, float reach) const;
  void chooseAll(const Colliders& colliders, float reach) const;

  WrenchParts parts() const { return parts_; }
  Count tallyCount(uint itemsEach = 1) const {
    return {starts_.from(sums_.size()), itemsEach, itemsEach * uint(tallies_.size())};
  }
  SumWrenchesArgs buffers() const { return {.tallies = tallies_, .starts = starts_, .sums = sums_}; }
  /// Every rank lists all the parts, tallies its own, and gets the rest here. `sum` calls it.
  void mergeTallies() const { device_->merge(tallies_.from(0), partCount_); }
  void sum() const;
  /// Waits for the device.
  std::vector<SpatialVector> download() const;

 private:
  void choose(const Tiles& tiles, const std::vector<CellRegion>& regions) const;

  Device* device_;
  Buffer<uint> starts_;
  mutable Buffer<WrenchPart> parts_;
  mutable Buffer<Wrench> tallies_;
  mutable uint partCount_ = 0;
  Buffer<Wrench> sums_;
};

}  // namespace meniscus
