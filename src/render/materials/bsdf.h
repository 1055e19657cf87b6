#ifndef MENISCUS_RENDER_MATERIALS_BSDF_H
#define MENISCUS_RENDER_MATERIALS_BSDF_H

#include "kernel/ray_code.h"

BEGIN_KERNELS

/// The BSDF of a vertex that scatters: GGX reflection (Walter et al. 2007) of the ray that came in, or
/// Lambertian if `incoming` is zero. Perfectly specular ones are in specular.h.
struct Bsdf {
  vec3 incoming;
  float roughness;
};

inline Bsdf lambertianBsdf() {
  Bsdf bsdf = {vec3(0.0f), 1.0f};
  return bsdf;
}

inline bool isLambertian(IN(Bsdf) bsdf) { return bsdf.incoming == vec3(0.0f); }

END_KERNELS
BEGIN_RAY_CODE

/// π times the BSDF times the cosine. The GGX lobe is widened by the lamp's solid angle, so that one sample
/// of a large lamp is not noisy.
inline float responseOf(IN(Bsdf) bsdf, vec3 normal, vec3 direction, float solidAngle) {
  float cosine = dot(normal, direction);
  if (isLambertian(bsdf) || cosine <= 0.0f) return cosine;
  float slope = bsdf.roughness * bsdf.roughness;
  float squaredSlope = min(slope * slope + solidAngle / (16.0f * pi), 1.0f);
  float facing = dot(normal, normalize(direction - bsdf.incoming));
  float falloff = mix(1.0f, squaredSlope, facing * facing);
  float view = abs(dot(normal, bsdf.incoming));
  return 0.5f * squaredSlope / (falloff * falloff * (view + sqrt(mix(view * view, 1.0f, squaredSlope))));
}

END_RAY_CODE

#endif
