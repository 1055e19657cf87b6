#pragma once

#include "meniscus/image.h"
#include "render/caustics.h"
#include "render/film.h"
#include "render/lens.h"
#include "whitewater/dots.h"

namespace meniscus {

struct Shot {
  Scenery scenery;
  Bounds refractors;  ///< Around all water and glass.
  Daylight light;
  Lens lens;
  uint samples;
  DotBins whitewater{};
};

class Renderer {
 public:
  Renderer(Device& device, ivec2 size);

  void expose(const Shot& shot);
  /// The linear radiance of each pixel, after `expose`.
  const Buffer<vec3>& radiance() const { return radiance_; }
  Image develop();

 private:
  void combine(const Shot& shot);

  Device* device_;
  ivec2 size_;
  Caustics caustics_;
  Buffer<Exposure> exposures_;
  Buffer<vec4> guides_;
  Buffer<vec4> ambient_;
  Buffer<vec4> smoothed_;
  Buffer<vec3> radiance_;
  Buffer<uint> pixels_;
};

}  // namespace meniscus
