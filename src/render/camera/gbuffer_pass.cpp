#include "render/camera/gbuffer_pass.h"

#include "render/camera/gbuffer_kernels.h"

namespace meniscus {

void castGBufferRays(Device& device, const Integrator& integrator, const Lens& lens, vec2 placeInPixel,
                     const std::optional<Velocities>& velocities, GBuffer gbuffer) {
  const Stage stage(device, "guides");
  device.run(TraceGBufferArgs{.sceneView = integrator.sceneView(),
                              .gbufferWriter = gbufferWriterFor(gbuffer, velocities),
                              .lens = lens,
                              .placeInPixel = placeInPixel},
             pixelsIn(lens.size));
}

}  // namespace meniscus
