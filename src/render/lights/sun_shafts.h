#pragma once

#include "render/caustics/caustics.h"
#include "render/lights/shafts.h"

namespace meniscus {

/// Only a scene with a sun, and a liquid that scatters but is not dense, has any.
class SunShafts {
 public:
  SunShafts(Device& device, const Scene& scene);

  /// With about `rays` rays.
  void trace(const PhotonScene& scene, double rays);
  const Shafts& view() const { return shafts_; }

 private:
  Device* device_;
  bool isWanted_;
  float index_;
  Buffer<uint> sums_;
  Shafts shafts_{};
};

}  // namespace meniscus
