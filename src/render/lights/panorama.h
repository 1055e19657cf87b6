// An HDR panorama, prepared for paths and photons.
#pragma once

#include <memory>

#include "kernel/dialect.h"
#include "meniscus/looks.h"

namespace meniscus {

/// A small, bright source in a panorama is taken out and becomes a sun, so that it casts shadows and
/// caustics.
struct SplitPanorama {
  std::shared_ptr<const Texture> sky;
  std::shared_ptr<const Texture> blurredSky;  ///< The same light in few texels, for diffuse surfaces.
  vec3 towardSun{0, 1, 0};
  vec3 sunIrradiance{0};
  float sunDegrees = 0;
};

SplitPanorama splitPanorama(const Texture& panorama, vec3 tint);

}  // namespace meniscus
