#include "post/aovs.h"

namespace meniscus {
namespace {

std::array<float, 3> partsOf(vec3 vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace

Layers layersOfGuides(const std::vector<Guide>& guides, ivec2 size, const Interval& interval,
                      double metresPerCell) {
  Layers layers{size.x, size.y};
  layers.radiance.resize(guides.size());
  layers.albedo.resize(guides.size());
  layers.normal.resize(guides.size());
  layers.depth.resize(guides.size());
  layers.motion.resize(guides.size());
  for (std::size_t pixel = 0; pixel < guides.size(); ++pixel) {
    const Guide& guide = guides[pixel];
    const vec2 motion = vec2(size) * motionOver(interval, guide.point, guide.velocity);
    layers.normal[pixel] = partsOf(guide.normal);
    layers.depth[pixel] = guide.distance < skyDistance
                              ? float(onFilmOf(interval.now, guide.point).z * metresPerCell)
                              : Layers::skyDepth;
    layers.motion[pixel] = {motion.x, motion.y};
  }
  return layers;
}

void addLight(Layers& layers, const std::vector<vec3>& radiance, const std::vector<Exposure>& exposures,
              ivec2 tracedSize, uint samples) {
  for (uint pixel = 0; pixel < radiance.size(); ++pixel) {
    const uint traced = pixelUnder({layers.width, layers.height}, pixel, tracedSize);
    layers.radiance[pixel] = partsOf(radiance[pixel]);
    layers.albedo[pixel] = partsOf(exposures[traced].albedo / float(samples));
  }
}

}  // namespace meniscus
