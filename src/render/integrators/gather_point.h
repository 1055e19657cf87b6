#ifndef MENISCUS_RENDER_INTEGRATORS_GATHER_POINT_H
#define MENISCUS_RENDER_INTEGRATORS_GATHER_POINT_H

#include "render/materials/bsdf.h"

BEGIN_KERNELS

/// The one place where a pixel gathers ambient light in a pass, chosen among those that it sees by their
/// weight.
struct GatherPoint {
  vec3 point;
  uint medium;
  vec3 normal;   ///< Zero within a scattering medium.
  float weight;  ///< Of all those places; 0 if there is none.
  vec3 shadingNormal;
  uint isPrimary;  ///< It is matte, and the camera sees it through air alone.
  Bsdf bsdf;
};
BUFFER(GatherPoints, GatherPoint)

END_KERNELS

#endif
