#pragma once

#include "render/integrators/power_ledger.h"
#include "render/lights/beams.h"
#include "render/lights/lights.h"

namespace meniscus {

/// The beams of a scene's lasers.
class Lasers {
 public:
  Lasers(Device& device, std::span<const LightSource> sources);

  /// White lasers take the wavelengths of `sceneView`. The result holds until the next call.
  Beams trace(const SceneView& sceneView, PowerLedger ledger);

 private:
  Device* device_;
  std::vector<LightSource> lasers_;
  Buffer<uint> legCounts_;
  Buffer<Leg> legs_;
};

}  // namespace meniscus
