#pragma once

#include "device/device.h"
#include "post/planes.h"
#include "render/film/film_pixel.h"
#include "render/film/gbuffer.h"

namespace meniscus {

struct PositionSums;

/// From the film to radiance. Only indirect light is filtered, with the albedo divided out, so textures,
/// shadows, caustics and highlights stay sharp.
class AtrousDenoiser {
 public:
  AtrousDenoiser(Device& device, ivec2 size);

  void forgetGBuffer();
  /// Optional. With them the filter also parts upright surfaces that are parallel.
  void addGBuffer(GBuffer gbuffer);

  /// `pixelSide` is in cells, at a usual distance. Taps are up to `widestSpacing` pixels apart, and 0 only
  /// fills in pixels that gathered no light.
  void resolve(Film film, uint samples, float pixelSide, int widestSpacing);
  const Buffer<vec3>& radiance() const { return radiance_; }

 private:
  void smooth(int spacing, float neighbourShare);

  Device* device_;
  PlaneLayout planes_;
  Buffer<PositionSums> positionSums_;
  Buffer<float> features_;
  Buffer<float> indirect_;
  Buffer<float> smoothed_;
  Buffer<vec3> radiance_;
  bool hasGBuffer_ = false;
};

}  // namespace meniscus
