// The liquid as whitewater sees it: the level set of a step's start, and the velocity of that step.
#ifndef MENISCUS_WHITEWATER_FLOW_H
#define MENISCUS_WHITEWATER_FLOW_H

#include "liquid/boundary/cut_fields.h"
#include "liquid/level_set/free_surface.h"

BEGIN_KERNELS

struct Flow {
  CutFields cut;
  Floats fraction;
  Floats velocity;
};

/// The flow is read no more cells than this from where a particle starts, so that a rank's ghosts suffice.
const int flowReach = 4;

inline vec3 withinReachOf(vec3 start, vec3 point) {
  return clamp(point, start - (float(flowReach) - 1.01f), start + (float(flowReach) - 1.01f));
}

inline vec3 flowVelocity(IN(Flow) flow, vec3 point) {
  return sampleStaggered(flow.cut.grid, flow.velocity, point);
}

struct Wetness {
  float fraction;
  vec3 outward;  ///< The surface's normal, shortened where the level set is too flat to give one.
};

inline Wetness wetnessAt(IN(Flow) flow, vec3 point) {
  const float leastSlope = 0.3f;  // Half that across a flat surface.
  vec3 base = floor(point - 0.5f);
  vec3 within = point - 0.5f - base;
  uint first = cellIndex(flow.cut.grid, ivec3(base));
  float fraction = 0.0f;
  vec3 slope = vec3(0.0f);
  for (int corner = 0; corner < 8; ++corner) {
    vec3 side = vec3(cornerOfCube(corner));
    vec3 weights = mix(1.0f - within, within, side);
    float value = min(cellValue(flow.cut.grid, flow.fraction, first, cornerOfCube(corner)), 1.0f);
    fraction += value * weights.x * weights.y * weights.z;
    slope += value * (2.0f * side - 1.0f) *
             vec3(weights.y * weights.z, weights.x * weights.z, weights.x * weights.y);
  }
  Wetness wetness = {fraction, -slope / max(length(slope), leastSlope)};
  return wetness;
}

END_KERNELS

#endif
