#pragma once

#include "device/device.h"
#include "geometry/bounds.h"
#include "render/caustic_map.h"
#include "render/daylight.h"
#include "render/scenery.h"

namespace meniscus {

/// The sun's photons, traced anew for each picture.
class Caustics {
 public:
  explicit Caustics(Device& device);

  /// Aims at `refractors`, and resolves detail down to `spacing` if the photons suffice.
  CausticMap trace(const Scenery& scenery, const Daylight& light, const Bounds& refractors, float spacing);

 private:
  Device* device_;
  Buffer<uint> entries_;
  Buffer<uint> lostPhotons_;
};

}  // namespace meniscus
