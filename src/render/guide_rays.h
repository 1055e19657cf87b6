#pragma once

#include <optional>

#include "film/guide.h"
#include "film/parcels.h"
#include "geometry/solid_motion.h"
#include "render/tracer.h"

namespace meniscus {

struct Velocities {
  Parcels liquid;
  SolidMotions solids;
};

/// One ray through each pixel. Without `velocities`, everything is at rest.
void castGuideRays(Device& device, const Tracer& tracer, const Lens& lens, vec2 placeInPixel,
                   const std::optional<Velocities>& velocities, Guides guides);

}  // namespace meniscus
