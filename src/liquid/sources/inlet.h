#ifndef MENISCUS_LIQUID_SOURCES_INLET_H
#define MENISCUS_LIQUID_SOURCES_INLET_H

#include "geometry/bounds.h"

BEGIN_KERNELS

/// An emitter's disc during one step.
struct Inlet {
  vec3 centre;
  vec3 velocity;
  float radius;
};
BUFFER(Inlets, Inlet)

inline Bounds boundsOf(IN(Inlet) inlet) {
  vec3 direction = normalize(inlet.velocity);
  vec3 reach = inlet.radius * sqrt(max(1.0f - direction * direction, 0.0f));
  Bounds bounds = {inlet.centre - reach, inlet.centre + reach};
  return bounds;
}

/// How far behind a disc the stencils of its particles reach.
const float inletDepth = 2.0f;

/// How much of a face lies in an emitter's stream, just behind its disc.
inline float inletCover(IN(Inlet) inlet, vec3 face) {
  vec3 direction = normalize(inlet.velocity);
  float along = dot(face - inlet.centre, direction);
  float aside = length(face - inlet.centre - along * direction);
  return along > -inletDepth && along < 0.5f ? clamp(inlet.radius - aside + 0.5f, 0.0f, 1.0f) : 0.0f;
}

END_KERNELS

#endif
