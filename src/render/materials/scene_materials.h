// A scene's looks, as kernels take them.
#pragma once

#include <map>

#include "device/device.h"
#include "meniscus/scene.h"
#include "render/scene/backdrop.h"
#include "render/scene/liquid_shape.h"

namespace meniscus {

/// Pictures on a device, each once.
class TextureStore {
 public:
  explicit TextureStore(Device& device) : device_(&device) {}

  /// Null gives no picture.
  Texels add(const std::shared_ptr<const Texture>& texture);

 private:
  Device* device_;
  std::map<std::shared_ptr<const Texture>, Buffer<vec3>> stored_;
};

/// Of the solids, and then of the ground.
std::vector<SurfaceMaterial> materialsOf(const Scene& scene, TextureStore& textures);

Backdrop backdropOf(const Scene& scene, const Bounds& stage);

/// None where the scene asks for none.
std::vector<RippleGroup> ripplesAt(const Scene& scene, double time);

}  // namespace meniscus
