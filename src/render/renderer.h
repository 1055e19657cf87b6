#pragma once

#include "meniscus/image.h"
#include "render/tracer.h"

namespace meniscus {

class Renderer {
 public:
  Renderer(Device& device, ivec2 size);

  void expose(Tracer& tracer, const Lens& lens, uint samples);
  /// The linear radiance of each pixel, after `expose`.
  const Buffer<vec3>& radiance() const { return radiance_; }
  Image develop();

 private:
  void combine(float pixelSide, uint samples);

  Device* device_;
  ivec2 size_;
  Buffer<Exposure> exposures_;
  Buffer<vec4> guides_;
  Buffer<vec4> ambient_;
  Buffer<vec4> smoothed_;
  Buffer<vec3> radiance_;
  Buffer<uint> pixels_;
};

}  // namespace meniscus
