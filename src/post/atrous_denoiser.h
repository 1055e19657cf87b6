#pragma once

#include "device/device.h"
#include "post/planes.h"
#include "render/film/film_pixel.h"
#include "render/film/gbuffer.h"

namespace meniscus {

struct Whereabouts;

/// From exposures to radiance. Only the ambient light is smoothed, so tiles, shadows, caustics and highlights
/// stay sharp.
class AmbientFilter {
 public:
  AmbientFilter(Device& device, ivec2 size);

  void forgetGuides();
  /// Optional. With them the filter also parts upright surfaces that are parallel.
  void addGuides(Guides guides);

  /// `pixelSide` is in cells, at a usual distance. Taps are up to `widestSpacing` pixels apart, and 0 only
  /// fills in pixels that gathered no light.
  void resolve(Exposures exposures, uint samples, float pixelSide, int widestSpacing);
  const Buffer<vec3>& radiance() const { return radiance_; }

 private:
  void smooth(int spacing, float neighbourShare);

  Device* device_;
  PlaneLayout planes_;
  Buffer<Whereabouts> whereabouts_;
  Buffer<float> relief_;
  Buffer<float> ambient_;
  Buffer<float> smoothed_;
  Buffer<vec3> radiance_;
  bool hasGuides_ = false;
};

}  // namespace meniscus
