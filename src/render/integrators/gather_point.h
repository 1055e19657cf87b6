#ifndef MENISCUS_RENDER_INTEGRATORS_GATHER_POINT_H
#define MENISCUS_RENDER_INTEGRATORS_GATHER_POINT_H

#include "render/materials/bsdf.h"

BEGIN_KERNELS

/// The vertex from which a pixel's indirect light is sampled in one pass. A pixel's split paths may end on
/// several surfaces, and one is chosen, with a probability proportional to its throughput times its albedo.
struct GatherPoint {
  vec3 point;
  uint medium;
  vec3 normal;   ///< Zero within a scattering medium, where the BSDF has the way the ray came.
  float weight;  ///< The sum over all the candidates; 0 if there is none.
  vec3 shadingNormal;
  uint isPrimary;  ///< It is Lambertian, and the camera sees it through air alone.
  Bsdf bsdf;
};
BUFFER(GatherPoints, GatherPoint)

END_KERNELS

#endif
