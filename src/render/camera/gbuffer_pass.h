#pragma once

#include <optional>

#include "render/integrators/integrator.h"

namespace meniscus {

/// One ray through each pixel. Without `velocities`, everything is at rest.
void castGBufferRays(Device& device, const Integrator& integrator, const Lens& lens, vec2 placeInPixel,
                     const std::optional<Velocities>& velocities, GBuffer gbuffer);

}  // namespace meniscus
