// Points and directions for paths to take.
#ifndef MENISCUS_RENDER_SAMPLING_H
#define MENISCUS_RENDER_SAMPLING_H

#include "geometry/mesh_rays.h"
#include "kernel/random.h"

BEGIN_KERNELS

/// Points that cover the unit square evenly over any patch of pixels and any run of samples, so that their
/// errors cancel under a filter. The steps are powers of the roots of x³ = x + 1 and x⁵ = x + 1.
inline vec2 evenPoint(uvec2 pixel, uint sampleNumber) {
  uvec2 bits = pixel.x * uvec2(3242174889u, 2447445414u) + pixel.y * uvec2(2700274806u, 3152041523u) +
               sampleNumber * uvec2(3679390609u, 2313257647u);
  return vec2(toUnitInterval(bits.x), toUnitInterval(bits.y));
}

inline vec3 cosineDirection(vec3 normal, vec2 random) {
  float radius = sqrt(random.x);
  float angle = 2.0f * pi * random.y;
  return frameAlongRay(normal) * vec3(radius * cos(angle), radius * sin(angle), sqrt(1.0f - random.x));
}

END_KERNELS

#endif
