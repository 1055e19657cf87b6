#ifndef MENISCUS_RENDER_DAYLIGHT_H
#define MENISCUS_RENDER_DAYLIGHT_H

#include "kernel/dialect.h"

BEGIN_KERNELS

struct Daylight {
  vec3 towardSun;
  vec3 sunIrradiance;
  vec3 zenith;
  vec3 horizon;
  vec3 clouds;  ///< Added to the sky at their brightest.
};

/// Like a sine of period 1, but cheaper.
inline float ripple(float phase) {
  float sawtooth = 2.0f * (phase - floor(phase)) - 1.0f;
  return 4.0f * sawtooth * (abs(sawtooth) - 1.0f);
}

/// Water shows its shape by what it mirrors, so soft clouds stand all round, at the heights that it mirrors
/// best. Diffuse surfaces see them `blurred` to their mean, which has the same power and far less noise.
inline float cloudCover(vec3 direction, bool blurred) {
  const float meanCover = 0.278f;  // Over the band, weighted as a level floor receives it.
  float band = smoothstep(0.1f, 0.25f, direction.y) * (1.0f - smoothstep(0.45f, 0.65f, direction.y));
  if (blurred || band == 0.0f) return band * meanCover;
  float billow = ripple(1.9f * direction.x + 1.1f * direction.y + 0.05f) +
                 ripple(1.7f * direction.z - 2.3f * direction.y + 0.8f * direction.x);
  return band * smoothstep(-0.1f, 1.6f, billow);
}

inline vec3 skyRadiance(IN(Daylight) light, vec3 direction, bool blurred) {
  float lowness = 1.0f - max(direction.y, 0.0f);
  return mix(light.zenith, light.horizon, lowness * lowness * lowness) +
         light.clouds * cloudCover(direction, blurred);
}

/// The sun as a mirror shows it. Shadows and caustics take it as a point; a disc of its true size would
/// be too small for camera paths to find, so its power is spread over a few degrees.
inline vec3 sunRadiance(IN(Daylight) light, vec3 direction) {
  const float versineOfRadius = 0.004f;
  float closeness = max(1.0f - (1.0f - dot(direction, light.towardSun)) / versineOfRadius, 0.0f);
  return light.sunIrradiance * (closeness / (pi * versineOfRadius));
}

END_KERNELS

#endif
