#pragma once

#include <optional>

#include "device/device.h"
#include "render/camera/lens.h"
#include "render/film/film_pixel.h"
#include "render/integrators/gather_point.h"
#include "render/integrators/power_ledger.h"
#include "render/integrators/reservoir.h"
#include "render/lights/lighting.h"

namespace meniscus {

/// Gathers the ambient light at the footings that camera paths leave.
class Ambience {
 public:
  explicit Ambience(Device& device) : device_(&device) {}

  /// For camera paths to fill, before each `gather`.
  Footings footingsFor(const Lens& lens);

  void gather(const Scenery& scenery, const Lighting& lighting, const Lens& lens, uint pass, bool resamples,
              Exposures exposures, PowerLedger ledger);
  void forget() { earlierLens_.reset(); }

 private:
  void resample(const Scenery& scenery, const Lens& lens, uint pass, Exposures exposures);

  Device* device_;
  Buffer<Footing> footings_;
  Buffer<Reservoir> reservoirs_;
  Buffer<Reservoir> earlier_;
  std::optional<Lens> earlierLens_;
};

}  // namespace meniscus
