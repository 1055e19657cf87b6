#pragma once

#include <optional>

#include "device/device.h"
#include "render/camera/lens.h"
#include "render/film/film_pixel.h"
#include "render/integrators/gather_point.h"
#include "render/integrators/power_ledger.h"
#include "render/integrators/reservoir.h"
#include "render/lights/lighting.h"
#include "render/wavefront/path_scheduler.h"

namespace meniscus {

/// Samples the indirect light at the gather points that camera paths leave.
class IndirectLighting {
 public:
  IndirectLighting(Device& device, PathScheduler& scheduler) : device_(&device), scheduler_(&scheduler) {}

  /// For camera paths to fill, before each `gather`.
  GatherPoints gatherPointsFor(const Lens& lens);

  void gather(const SceneView& sceneView, const Lighting& lighting, const Lens& lens, uint pass,
              bool resamples, Film film, PowerLedger ledger);
  void forget() { earlierLens_.reset(); }

 private:
  void resample(const SceneView& sceneView, const Lens& lens, uint pass, Film film);

  Device* device_;
  PathScheduler* scheduler_;
  Buffer<GatherPoint> gatherPoints_;
  Buffer<Reservoir> reservoirs_;
  Buffer<Reservoir> earlier_;
  std::optional<Lens> earlierLens_;
};

}  // namespace meniscus
