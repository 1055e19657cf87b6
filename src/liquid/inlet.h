#ifndef MENISCUS_LIQUID_INLET_H
#define MENISCUS_LIQUID_INLET_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// An emitter's disc during one step.
struct Inlet {
  vec3 centre;
  vec3 velocity;
  float radius;
};

/// How far behind a disc the stencils of its particles reach.
const float inletDepth = 2.0f;

END_KERNELS

#endif
