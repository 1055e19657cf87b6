// Points and directions for paths to take.
#ifndef MENISCUS_RENDER_MATERIALS_SAMPLING_H
#define MENISCUS_RENDER_MATERIALS_SAMPLING_H

#include "geometry/shape_data.h"
#include "kernel/random.h"
#include "render/spectrum/spectrum.h"

BEGIN_RAY_CODE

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

inline vec3 anyDirection(vec2 random) {
  float height = 2.0f * random.x - 1.0f;
  float radius = sqrt(max(1.0f - height * height, 0.0f));
  float angle = 2.0f * pi * random.y;
  return vec3(radius * cos(angle), height, radius * sin(angle));
}

/// By Henyey and Greenstein's phase function.
inline vec3 scatteredDirection(vec3 direction, float anisotropy, vec2 random) {
  if (abs(anisotropy) < 1e-3f) return anyDirection(random);
  float ratio = (1.0f - anisotropy * anisotropy) / (1.0f + anisotropy * (2.0f * random.x - 1.0f));
  float cosine = (1.0f + anisotropy * anisotropy - ratio * ratio) / (2.0f * anisotropy);
  float sine = sqrt(max(1.0f - cosine * cosine, 0.0f));
  return normalize(frameAlongRay(direction) *
                   vec3(sine * cos(2.0f * pi * random.y), sine * sin(2.0f * pi * random.y), cosine));
}

/// A facet of a rough surface, as a ray sees them (GGX; after Dupuy and Benyoub 2023).
inline vec3 roughNormal(vec3 normal, vec3 direction, float roughness, vec2 random) {
  if (roughness == 0.0f) return normal;
  mat3 frame = frameAlongRay(normal);
  vec3 stretch = vec3(roughness * roughness, roughness * roughness, 1.0f);
  vec3 back = normalize(-(direction * frame) * stretch);
  float height = (1.0f - random.x) * (1.0f + back.z) - back.z;
  float radius = sqrt(max(1.0f - height * height, 0.0f));
  float angle = 2.0f * pi * random.y;
  return directionOrUp(frame * ((vec3(radius * cos(angle), radius * sin(angle), height) + back) * stretch));
}

/// Russian roulette: the probability with which light of this `strength` survived, by which it must then be
/// divided; or 0 if it ends.
inline float russianRoulette(float strength, float faint, INOUT(uint) random) {
  if (strength >= faint) return 1.0f;
  return nextRandom(random) * faint < strength ? strength / faint : 0.0f;
}

/// Ends faint light at random, and makes up for it where it goes on.
inline bool survives(INOUT(Spectrum) light, float faint, INOUT(uint) random) {
  float survival = russianRoulette(meanOf(light), faint, random);
  if (survival == 0.0f) return false;
  light *= 1.0f / survival;
  return true;
}

END_RAY_CODE

#endif
