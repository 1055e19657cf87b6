// What camera paths leave in a pixel. Only the light that arrives at a path's first diffuse surface from
// the sky and from other surfaces is noisy, so it is kept apart, without that surface's colour.
#ifndef MENISCUS_FILM_EXPOSURE_H
#define MENISCUS_FILM_EXPOSURE_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// Sums over paths. The pixel's radiance is `sharp` plus `albedo` times the mean of `ambient`.
struct Exposure {
  vec3 sharp;    ///< The sky and the sun as seen, direct sunlight and caustics.
  vec3 albedo;   ///< Of the first diffuse surfaces, times the share of their light that reaches the camera.
  vec4 guide;    ///< Their normal and height, weighted by the brightness of `albedo`.
  vec4 ambient;  ///< The weighted radiance arriving there, and then the weight.
};
BUFFER(Exposures, Exposure)

inline float brightness(vec3 color) { return (color.x + color.y + color.z) / 3.0f; }

END_KERNELS

#endif
