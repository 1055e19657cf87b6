#pragma once

#include "meniscus/image.h"
#include "render/caustics.h"
#include "render/lens.h"

namespace meniscus {

struct Shot {
  Scenery scenery;
  Bounds refractors;  ///< Around all water and glass.
  Daylight light;
  Lens lens;
  uint samples;
};

class Renderer {
 public:
  Renderer(Device& device, ivec2 size);

  void expose(const Shot& shot);
  /// The linear radiance of each pixel, after `expose`.
  const Buffer<vec3>& film() const { return film_; }
  Image develop();

 private:
  Device* device_;
  ivec2 size_;
  Caustics caustics_;
  Buffer<vec3> film_;
  Buffer<uint> pixels_;
};

}  // namespace meniscus
