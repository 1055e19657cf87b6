#pragma once

#include "device/device.h"
#include "meniscus/camera.h"
#include "render/film/gbuffer.h"

namespace meniscus {

/// Glare and tone mapping. Makes the finished picture, and keeps it on the device.
class PostProcess {
 public:
  PostProcess(Device& device, ivec2 size);

  /// By the settings' `exposure` and `glare`.
  void toneMap(Vec3s radiance, const Render& settings, std::optional<Floats> alpha = std::nullopt);
  /// For the views that show an AOV.
  void paint(GBuffer gbuffer, ivec2 tracedSize, const Interval& interval, Shading view);

  ivec2 size() const { return size_; }
  /// The bytes of an Image.
  const Buffer<uint>& pixels() const { return pixels_; }

 private:
  void spreadHalo(Vec3s radiance, float gain);

  Device* device_;
  ivec2 size_;
  int blockSide_;  ///< Glare is spread over blocks of pixels.
  ivec2 blocks_;
  Buffer<uint> encoding_;
  Buffer<vec4> glare_;
  Buffer<vec4> spreadGlare_;
  Buffer<vec4> halo_;
  Buffer<uint> pixels_;
};

inline bool showsAov(Shading view) { return view != Shading::shaded && view != Shading::caustics; }

}  // namespace meniscus
