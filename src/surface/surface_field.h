#pragma once

#include "device/index_set.h"

#include "surface/field.h"

namespace meniscus {

struct Container;

/// The storage of a Field, which starts as all air. To change it: mark the bricks that need nodes and set
/// `isFull` for the rest, compact the set, write the nodes, and call `findCrossings`.
class SurfaceField {
 public:
  SurfaceField(Device& device, vec3 extent);

  Field view() const { return {detailed_.slots(), isFull_, nodes_, masks_, crossed_, bricks_}; }
  IndexSet& detailedBricks() { return detailed_; }
  void findCrossings();

  /// In solver cells, within the container. Waits for the device.
  double volume(const Container& container);

 private:
  Device* device_;
  ivec3 bricks_;
  IndexSet detailed_;
  Buffer<uint> isFull_;
  Buffer<float> nodes_;
  Buffer<uint> masks_;
  Buffer<uint> crossed_;
  Buffer<float> volumes_;
};

}  // namespace meniscus
