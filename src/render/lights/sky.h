// Light from all around, without the sun.
#ifndef MENISCUS_RENDER_LIGHTS_SKY_H
#define MENISCUS_RENDER_LIGHTS_SKY_H

#include "render/materials/texture.h"

BEGIN_KERNELS

struct Sky {
  Texels panorama;  ///< Added to the rest. Its middle lies toward -z.
  Texels blurredPanorama;
  vec3 zenith;
  vec3 horizon;
  vec3 clouds;    ///< Added to the sky at their brightest.
  float turns;    ///< Of the panorama about y.
  uint hasWisps;  ///< Over a sea, where the camera sees the clouds themselves.
};

END_KERNELS
BEGIN_RAY_CODE

/// Like a sine of period 1, but cheaper.
inline float ripple(float phase) {
  float sawtooth = 2.0f * (phase - floor(phase)) - 1.0f;
  return 4.0f * sawtooth * (abs(sawtooth) - 1.0f);
}

/// Water shows its shape by what it mirrors, so soft clouds stand all round, at the heights that it mirrors
/// best. Diffuse surfaces see them `blurred` to their mean, which has the same power and far less noise.
inline float cloudCover(vec3 direction, bool blurred, bool hasWisps) {
  const float meanCover = 0.278f;  // Over the band, weighted as a level floor receives it.
  float band = smoothstep(0.1f, 0.25f, direction.y) * (1.0f - smoothstep(0.45f, 0.65f, direction.y));
  if (blurred || band == 0.0f) return band * meanCover;
  float billow = ripple(1.9f * direction.x + 1.1f * direction.y + 0.05f) +
                 ripple(1.7f * direction.z - 2.3f * direction.y + 0.8f * direction.x);
  if (hasWisps) {
    // On a level layer, so they crowd toward the horizon.
    vec2 place = vec2(direction.x, direction.z) * (0.3f / float(direction.y));
    float height = 0.8f;
    for (int octave = 0; octave < 5; ++octave, height *= 0.6f) {
      place = vec2(1.6f * place.x - 1.2f * place.y, 1.2f * place.x + 1.6f * place.y) + 0.37f;
      billow += height * (ripple(place.x + 0.3f * ripple(place.y)) *
                              ripple(0.8f * place.y + 0.2f * ripple(1.3f * place.x)) -
                          0.06f);
    }
  }
  return band * smoothstep(-0.1f, 1.6f, billow);
}

inline vec3 panoramaRadiance(IN(Texels) panorama, float turns, vec3 direction) {
  float pole = 0.5f / float(panorama.size.y);
  return texelAt(panorama, vec2(0.5f + turns + atan(direction.x, 1e-20f - direction.z) / (2.0f * pi),
                                clamp(acos(clamp(direction.y, -1.0f, 1.0f)) / pi, pole, 1.0f - pole)));
}

inline vec3 skyRadiance(IN(Sky) sky, vec3 direction, bool blurred) {
  float lowness = 1.0f - max(direction.y, 0.0f);
  vec3 radiance = mix(sky.zenith, sky.horizon, lowness * lowness * lowness) +
                  sky.clouds * cloudCover(direction, blurred, sky.hasWisps != 0u);
  if (sky.panorama.size.x > 0)
    radiance += panoramaRadiance(blurred ? sky.blurredPanorama : sky.panorama, sky.turns, direction);
  return radiance;
}

END_RAY_CODE

#endif
