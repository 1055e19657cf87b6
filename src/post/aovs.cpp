#include "post/aovs.h"

namespace meniscus {
namespace {

std::array<float, 3> partsOf(vec3 vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace

Layers layersOfGBuffer(const std::vector<GBufferTexel>& gbuffer, ivec2 size, const Interval& interval,
                       double metresPerCell) {
  Layers layers{size.x, size.y};
  layers.radiance.resize(gbuffer.size());
  layers.albedo.resize(gbuffer.size());
  layers.normal.resize(gbuffer.size());
  layers.depth.resize(gbuffer.size());
  layers.motion.resize(gbuffer.size());
  for (std::size_t pixel = 0; pixel < gbuffer.size(); ++pixel) {
    const GBufferTexel& texel = gbuffer[pixel];
    const vec2 motion = vec2(size) * motionOver(interval, texel.point, texel.velocity);
    layers.normal[pixel] = partsOf(texel.normal);
    layers.depth[pixel] = texel.distance < skyDistance
                              ? float(onFilmOf(interval.now, texel.point).z * metresPerCell)
                              : Layers::skyDepth;
    layers.motion[pixel] = {motion.x, motion.y};
  }
  return layers;
}

void addLight(Layers& layers, const std::vector<vec3>& radiance, const std::vector<FilmPixel>& film,
              ivec2 tracedSize, uint samples) {
  layers.mattes.resize(radiance.size());
  for (uint pixel = 0; pixel < radiance.size(); ++pixel) {
    const uint traced = pixelUnder({layers.width, layers.height}, pixel, tracedSize);
    layers.radiance[pixel] = partsOf(radiance[pixel]);
    layers.albedo[pixel] = partsOf(film[traced].albedo / float(samples));
    layers.mattes[pixel] = partsOf(clamp(film[traced].matte / float(samples), 0.0f, 1.0f));
  }
}

}  // namespace meniscus
