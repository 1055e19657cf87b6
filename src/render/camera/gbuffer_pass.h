#pragma once

#include <optional>

#include "render/integrators/integrator.h"

namespace meniscus {

/// One ray through each pixel. Without `velocities`, everything is at rest.
void castGuideRays(Device& device, const Tracer& tracer, const Lens& lens, vec2 placeInPixel,
                   const std::optional<Velocities>& velocities, Guides guides);

}  // namespace meniscus
