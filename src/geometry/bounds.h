// Axis-aligned boxes.
#ifndef MENISCUS_GEOMETRY_BOUNDS_H
#define MENISCUS_GEOMETRY_BOUNDS_H

#include "kernel/ray_code.h"

BEGIN_KERNELS

struct Bounds {
  vec3 low;
  vec3 high;
};

/// Holds nothing, and changes nothing when merged.
inline Bounds emptyBounds() {
  Bounds bounds = {vec3(farAway), vec3(-farAway)};
  return bounds;
}

inline Bounds everywhere() {
  Bounds bounds = {vec3(-farAway), vec3(farAway)};
  return bounds;
}

inline bool boundsOverlap(IN(Bounds) a, IN(Bounds) b) {
  return all(greaterThanEqual(a.high, b.low)) && all(greaterThanEqual(b.high, a.low));
}

inline Bounds mergeBounds(IN(Bounds) a, IN(Bounds) b) {
  Bounds bounds = {min(a.low, b.low), max(a.high, b.high)};
  return bounds;
}

inline vec3 centreOf(IN(Bounds) bounds) { return 0.5f * (bounds.low + bounds.high); }

inline Bounds growBounds(IN(Bounds) bounds, float margin) {
  Bounds grown = {bounds.low - margin, bounds.high + margin};
  return grown;
}

/// Four boxes, by axis, so that a ray is tested against them all at once.
struct FourBounds {
  vec4 low[3];
  vec4 high[3];
};

END_KERNELS
BEGIN_RAY_CODE

/// Zero inside.
inline float squaredDistanceToBounds(IN(Bounds) bounds, vec3 point) {
  vec3 outside = max(max(bounds.low - point, point - bounds.high), vec3(0));
  return dot(outside, outside);
}

/// 1 / direction, kept finite so that a ray in the plane of a face makes no NaN.
inline vec3 reciprocalDirection(vec3 direction) {
  const float least = 1e-20f;
  return 1.0f / mix(direction, vec3(least), lessThan(abs(direction), vec3(least)));
}

/// So that rounding errs towards a hit.
const float boundsSlack = 1.000001f;

/// Where a ray enters, 0 if it starts inside, and farAway if it is not inside before `limit`.
inline float rayEntersBounds(IN(Bounds) bounds, vec3 origin, vec3 reciprocal, float limit) {
  vec3 toLow = (bounds.low - origin) * reciprocal;
  vec3 toHigh = (bounds.high - origin) * reciprocal;
  float enter = max(mostOf(min(toLow, toHigh)), 0.0f);
  return enter <= min(leastOf(max(toLow, toHigh)), limit) * boundsSlack ? enter : farAway;
}

/// A bit for each box that the ray is inside before `limit`.
inline uint boundsEntered(IN(FourBounds) bounds, vec3 origin, vec3 reciprocal, float limit) {
  vec4 enter = vec4(0.0f);
  vec4 leave = vec4(limit);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    vec4 toLow = (vec4(bounds.low[axis]) - origin[axis]) * reciprocal[axis];
    vec4 toHigh = (vec4(bounds.high[axis]) - origin[axis]) * reciprocal[axis];
    enter = max(enter, min(toLow, toHigh));
    leave = min(leave, max(toLow, toHigh));
  }
  return bitsOf(lessThanEqual(enter, leave * boundsSlack));
}

END_RAY_CODE

#endif
