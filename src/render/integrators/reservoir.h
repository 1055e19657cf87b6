#ifndef MENISCUS_RENDER_INTEGRATORS_RESERVOIR_H
#define MENISCUS_RENDER_INTEGRATORS_RESERVOIR_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// A point on a diffuse surface that sends indirect light, or with no normal a direction to the sky.
struct Source {
  vec3 place;
  vec3 normal;
};

/// The source that a pixel has chosen among `candidates`, and its estimate of their light.
struct Reservoir {
  vec3 point;  ///< Where it gathers, just off the surface.
  vec3 normal;
  Source source;
  vec3 light;
  float candidates;
};
BUFFER(Reservoirs, Reservoir)

END_KERNELS

#endif
