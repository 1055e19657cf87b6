#include "render/guide_rays.h"

#include "render/guide_kernels.h"

namespace meniscus {

void castGuideRays(Device& device, const Tracer& tracer, const Lens& lens, vec2 placeInPixel,
                   const std::optional<Velocities>& velocities, Guides guides) {
  const Stage stage(device, "guides");
  const auto [liquid, solids] = velocities.value_or(Velocities{});
  device.run(
      TraceGuidesArgs{tracer.scenery(), liquid, solids, guides, lens, placeInPixel, velocities.has_value()},
      pixelsIn(lens.size));
}

}  // namespace meniscus
