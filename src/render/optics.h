// Light at a smooth boundary, and on its way through a medium.
#ifndef MENISCUS_RENDER_OPTICS_H
#define MENISCUS_RENDER_OPTICS_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// Where media overlap, the one with the higher number is there.
const uint airMedium = 0u;
const uint waterMedium = 1u;
const uint glassMedium = 2u;

/// At 587.56 nm: water at 20 °C (Daimon and Masumura 2007) and N-BK7 (SCHOTT).
inline float refractiveIndex(uint medium) {
  return medium == waterMedium ? 1.3334f : medium == glassMedium ? 1.5168f : 1.0f;
}

/// Beer-Lambert. Only the liquid absorbs.
inline vec3 transmittance(uint medium, vec3 absorption, float distance) {
  return medium == waterMedium ? exp(-distance * absorption) : vec3(1.0f);
}

struct Split {
  float reflectance;  ///< 1 for total internal reflection, and then there is no refracted ray.
  vec3 reflected;
  vec3 refracted;
};

/// Fresnel's equations for unpolarised light. `normal` faces the ray; `ratio` is this side's index over
/// the far side's.
inline Split splitAtBoundary(vec3 direction, vec3 normal, float ratio) {
  float cosine = -dot(direction, normal);
  float squaredCosineBeyond = 1.0f - ratio * ratio * (1.0f - cosine * cosine);
  Split split = {1.0f, direction + 2.0f * cosine * normal, direction};
  if (squaredCosineBeyond <= 0.0f) return split;
  float cosineBeyond = sqrt(squaredCosineBeyond);
  float across = (ratio * cosine - cosineBeyond) / (ratio * cosine + cosineBeyond);
  float along = (cosine - ratio * cosineBeyond) / (cosine + ratio * cosineBeyond);
  split.reflectance = 0.5f * (across * across + along * along);
  split.refracted = ratio * direction + (ratio * cosine - cosineBeyond) * normal;
  return split;
}

END_KERNELS

#endif
