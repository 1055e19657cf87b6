#ifndef MENISCUS_RENDER_DAYLIGHT_H
#define MENISCUS_RENDER_DAYLIGHT_H

#include "kernel/dialect.h"

BEGIN_KERNELS

struct Daylight {
  vec3 towardSun;
  vec3 sunIrradiance;
  vec3 zenith;
  vec3 horizon;
};

inline vec3 skyRadiance(IN(Daylight) light, vec3 direction) {
  float lowness = 1.0f - max(direction.y, 0.0f);
  return mix(light.zenith, light.horizon, lowness * lowness * lowness);
}

/// The sun as a mirror shows it. Shadows and caustics take it as a point; a disc of its true size would
/// be too small for camera paths to find, so its power is spread over a few degrees.
inline vec3 sunRadiance(IN(Daylight) light, vec3 direction) {
  const float versineOfRadius = 0.003f;
  float closeness = max(1.0f - (1.0f - dot(direction, light.towardSun)) / versineOfRadius, 0.0f);
  return light.sunIrradiance * (closeness / (pi * versineOfRadius));
}

END_KERNELS

#endif
