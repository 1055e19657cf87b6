// The pressure on a solid that spans ranks. Each surfel is read by the rank that it lies in, and all ranks
// then add them up alike. A gap may open far from its surfel, so that pressure is asked of the rank that has
// it.
#pragma once

#include "grid/tiles.h"

namespace meniscus {

struct PressureSample;
struct TallySurfelsArgs;

class SharedSurfels {
 public:
  SharedSurfels(Device& device, const Tiles& tiles) : device_(&device), tiles_(&tiles) {}

  /// Leaves `tally` set to sum what all ranks have read.
  void read(TallySurfelsArgs& tally, uint batches, uint surfels);

 private:
  Device* device_;
  const Tiles* tiles_;
  Buffer<float> readings_;
  Buffer<uint> questions_;
  Buffer<vec3> points_;
  Buffer<PressureSample> samples_;
};

}  // namespace meniscus
