#include "render/camera/gbuffer_pass.h"

#include "render/camera/gbuffer_kernels.h"

namespace meniscus {

void castGuideRays(Device& device, const Tracer& tracer, const Lens& lens, vec2 placeInPixel,
                   const std::optional<Velocities>& velocities, Guides guides) {
  const Stage stage(device, "guides");
  device.run(TraceGuidesArgs{tracer.scenery(), guidingFor(guides, velocities), lens, placeInPixel},
             pixelsIn(lens.size));
}

}  // namespace meniscus
