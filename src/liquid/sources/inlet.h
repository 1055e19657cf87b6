#ifndef MENISCUS_LIQUID_SOURCES_INLET_H
#define MENISCUS_LIQUID_SOURCES_INLET_H

#include "geometry/shape_rays.h"
#include "geometry/shape_sdf.h"

BEGIN_KERNELS

/// In place of a shape's number.
const uint discEmitter = ~0u;

/// An emitter during one step: a disc, or the side of a shape that faces downstream.
struct Inlet {
  vec3 centre;
  vec3 velocity;
  float radius;
  uint shape;
};
BUFFER(Inlets, Inlet)

/// Of a disc.
inline Bounds boundsOf(IN(Inlet) inlet) {
  vec3 direction = normalize(inlet.velocity);
  vec3 reach = inlet.radius * sqrt(max(1.0f - direction * direction, 0.0f));
  Bounds bounds = {inlet.centre - reach, inlet.centre + reach};
  return bounds;
}

/// How far behind an inlet the stencils of its particles reach.
const float inletDepth = 2.0f;

/// How far upstream of a point a shape's surface faces downstream, or farAway.
OUT_OF_LINE float distanceUpstream(IN(Shapes) shapes, uint shape, vec3 point, vec3 direction, float limit) {
  ShapeHit hit = {limit, 0u, vec3(0.0f), vec3(0.0f)};
  intersectShape(shapes, shape, point, -direction, hit);
  return hit.distance < limit && dot(shapes.placed.at[shape].worldFromShape * hit.normal, direction) > 0.0f
             ? hit.distance
             : farAway;
}

/// How much of a face lies in an emitter's stream, just behind the inlet.
inline float inletCover(IN(Inlet) inlet, IN(Shapes) shapes, vec3 face) {
  vec3 direction = normalize(inlet.velocity);
  if (inlet.shape == discEmitter) {
    float along = dot(face - inlet.centre, direction);
    float aside = length(face - inlet.centre - along * direction);
    return along > -inletDepth && along < 0.5f ? clamp(inlet.radius - aside + 0.5f, 0.0f, 1.0f) : 0.0f;
  }
  if (squaredDistanceToBounds(shapes.placed.at[inlet.shape].bounds, face) > 9.0f) return 0.0f;
  float cover = 0.0f;
  // Each ray has a row and a column of its own, so a straight edge gets four levels.
  for (int ray = 0; ray < 4; ++ray) {
    vec3 offset =
        vec3(0.25f * float(ray) - 0.375f, 0.25f * float((0x2031 >> 4 * ray) & 3) - 0.375f, inletDepth);
    if (distanceUpstream(shapes, inlet.shape, face + frameAlongRay(direction) * offset, direction,
                         inletDepth + 0.5f) < farAway)
      cover += 0.25f;
  }
  return cover;
}

END_KERNELS

#endif
