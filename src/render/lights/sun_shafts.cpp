#include "render/lights/sun_shafts.h"

#include "render/lights/shaft_kernels.h"

namespace meniscus {

SunShafts::SunShafts(Device& device, const Scene& scene)
    : device_(&device),
      isWanted_(scene.liquid.scattering > 0 &&
                scene.domain.cell * scene.liquid.scattering * (1 - scene.liquid.anisotropy) <
                    denseScattering),
      index_(float(scene.liquid.index.value_or(1.334))) {}

void SunShafts::trace(const PhotonScene& scene, double rays) {
  constexpr int layers = 24;
  shafts_ = {};
  const auto sun =
      std::ranges::find(scene.sources, sunLamp, [](const LightSource& source) { return source.lamp.kind; });
  if (!isWanted_ || sun == scene.sources.end() || scene.liquid.low.x >= scene.liquid.high.x) return;
  const vec3 direction = splitAtBoundary(sun->lamp.axes[2], vec3(0, 1, 0), 1 / index_).refracted;
  if (direction.y > -0.1f) return;

  // The lowest layer is the liquid's, and the higher ones lean toward the sun.
  const vec3 size = scene.liquid.high - scene.liquid.low;
  const vec3 lean = size.y / direction.y * vec3(direction.x, 0, direction.z);
  const vec3 extent = size + abs(lean);
  const float spacing = 1.7f * sqrt(extent.x * extent.z / float(rays));
  const ivec3 nodes(extent.x / spacing + 4, layers, extent.z / spacing + 4);
  device_->reserve(sums_, std::size_t{2} * volumeOf(nodes));
  device_->clear(sums_);
  shafts_ = {.sums = sums_,
             .low = scene.liquid.low - max(lean, 0.0f) - vec3(spacing, 0, spacing),
             .perSpacing = 1.0f / vec3(spacing, size.y / (layers - 1), spacing),
             .nodes = nodes,
             .direction = direction,
             .sunIrradiance = sun->lamp.color,
             .depth = size.y / -direction.y};

  Lamp point = sun->lamp;
  point.halfSize = vec2(0);
  const float gap = spacing / 1.7f * sqrt(max(-point.axes[2].y, 0.1f));
  for (const PhotonBatch& batch :
       aimPhotons(point, {{scene.liquid}, scene.targets.everything}, gap, vec2(0.5f)))
    device_->run(TraceShaftsArgs{.sceneView = scene.sceneView, .shafts = shafts_, .aperture = batch.aperture},
                 batch.aperture.size.x * batch.aperture.size.y);
}

}  // namespace meniscus
