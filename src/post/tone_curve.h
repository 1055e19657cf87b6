// From radiance to what a screen can show, both in linear sRGB.
#ifndef MENISCUS_POST_TONE_CURVE_H
#define MENISCUS_POST_TONE_CURVE_H

#include "render/film/film_pixel.h"

BEGIN_KERNELS

/// Pure spectral colours have negative parts. They pale towards a grey as bright, until they have none.
inline vec3 withinGamut(vec3 color) {
  float least = min(color.x, min(color.y, color.z));
  if (least >= 0.0f) return color;
  // Luminance alone would put a blue laser out.
  float grey = max(max(dot(color, vec3(0.2126f, 0.7152f, 0.0722f)), brightness(color)), 0.0f);
  return max(mix(vec3(grey), color, grey / (grey - least)), 0.0f);
}

/// A film's curve. Its toe deepens shadows. Its shoulder scales a colour's parts alike and then adds white,
/// neither of which changes the hue.
inline vec3 toneCurve(vec3 radiance) {
  const float gain = 1.8f;
  const float toe = 0.22f;
  const float knee = 0.6f;
  const float bleaching = 0.6f;
  vec3 color = withinGamut(radiance);
  color *= gain * (color + 0.2f * toe) / (color + toe);
  float peak = max(color.x, max(color.y, color.z));
  if (peak <= knee) return color;
  float rest = 1.0f / (1.0f + 0.5f * (peak - knee) / (1.0f - knee));
  float shown = 1.0f - (1.0f - knee) * rest * rest;
  // By the mean of the parts, so that a pale colour turns white sooner than a vivid one.
  float excess = max(brightness(color) - knee, 0.0f);
  return mix(vec3(shown), color * (shown / peak), 1.0f / (1.0f + bleaching * excess * excess));
}

END_KERNELS

#endif
