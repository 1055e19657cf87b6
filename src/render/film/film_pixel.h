// The film: what camera paths add up in each pixel. Only the indirect light at a path's first diffuse surface
// is noisy, so it is kept apart from that surface's albedo, for the denoiser.
#ifndef MENISCUS_RENDER_FILM_FILM_PIXEL_H
#define MENISCUS_RENDER_FILM_FILM_PIXEL_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// Sums over paths. The pixel's radiance is `direct` plus `albedo` times the mean of `indirect`.
struct FilmPixel {
  vec3 direct;    ///< The sky and the sun as seen, direct sunlight and caustics.
  vec3 albedo;    ///< Of the first diffuse surfaces, times the share of their light that reaches the camera.
  vec4 feature;   ///< Their normal and height, weighted by the brightness of `albedo`.
  vec4 indirect;  ///< The weighted radiance arriving there, and then the weight.
  vec3 soft;      ///< Direct light from large lamps, until it is filtered and joins `direct`.
  vec3 matte;     ///< The cover of the liquid, the solids and whitewater.
  uint bandMask;  ///< Dispersion has parted its wavelengths into one band more than this, which samples take
                  ///< in turn.
};
BUFFER(Film, FilmPixel)

inline float brightness(vec3 color) { return (color.x + color.y + color.z) / 3.0f; }

/// What is not finite would spread with every filter, and stay in a history for ever.
inline FilmPixel finiteOrDark(IN(FilmPixel) filmPixel) {
  vec4 sizes = abs(vec4(filmPixel.direct, 0.0f)) + abs(vec4(filmPixel.albedo, 0.0f)) +
               abs(filmPixel.feature) + abs(filmPixel.indirect);
  if (sizes.x + sizes.y + sizes.z + sizes.w < farAway) return filmPixel;
  FilmPixel dark = {vec3(0.0f), vec3(0.0f), vec4(0.0f), vec4(0.0f), vec3(0.0f), vec3(0.0f), 0u};
  return dark;
}

END_KERNELS

#endif
