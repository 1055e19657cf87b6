#ifndef MENISCUS_RENDER_MATERIALS_BSDF_H
#define MENISCUS_RENDER_MATERIALS_BSDF_H

#include "kernel/ray_code.h"

BEGIN_KERNELS

/// How a surface spreads light: as a rough mirror of a ray that came in, or with no such ray evenly.
struct Lobe {
  vec3 incoming;
  float roughness;
};

inline Lobe matteLobe() {
  Lobe lobe = {vec3(0.0f), 1.0f};
  return lobe;
}

inline bool isMatte(IN(Lobe) lobe) { return lobe.incoming == vec3(0.0f); }

END_KERNELS
BEGIN_RAY_CODE

/// π times the density of the directions that the lobe takes (GGX), widened by a lamp's solid angle.
inline float responseOf(IN(Lobe) lobe, vec3 normal, vec3 direction, float solidAngle) {
  float cosine = dot(normal, direction);
  if (isMatte(lobe) || cosine <= 0.0f) return cosine;
  float slope = lobe.roughness * lobe.roughness;
  float squaredSlope = min(slope * slope + solidAngle / (16.0f * pi), 1.0f);
  float facing = dot(normal, normalize(direction - lobe.incoming));
  float falloff = mix(1.0f, squaredSlope, facing * facing);
  float view = abs(dot(normal, lobe.incoming));
  return 0.5f * squaredSlope / (falloff * falloff * (view + sqrt(mix(view * view, 1.0f, squaredSlope))));
}

END_RAY_CODE

#endif
