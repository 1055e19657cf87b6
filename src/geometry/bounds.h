// Axis-aligned boxes.
#ifndef MENISCUS_GEOMETRY_BOUNDS_H
#define MENISCUS_GEOMETRY_BOUNDS_H

#include "kernel/dialect.h"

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

inline Bounds mergeBounds(IN(Bounds) a, IN(Bounds) b) {
  Bounds bounds = {min(a.low, b.low), max(a.high, b.high)};
  return bounds;
}

inline Bounds growBounds(IN(Bounds) bounds, float margin) {
  Bounds grown = {bounds.low - margin, bounds.high + margin};
  return grown;
}

/// Zero inside.
inline float squaredDistanceToBounds(IN(Bounds) bounds, vec3 point) {
  vec3 outside = max(max(bounds.low - point, point - bounds.high), vec3(0));
  return dot(outside, outside);
}

/// 1 / direction, kept finite so that a ray in the plane of a face makes no NaN.
inline vec3 reciprocalDirection(vec3 direction) {
  const float least = 1e-20f;
  return 1.0f / vec3(abs(direction.x) < least ? least : direction.x,
                     abs(direction.y) < least ? least : direction.y,
                     abs(direction.z) < least ? least : direction.z);
}

/// Where a ray enters, 0 if it starts inside, and farAway if it is not inside before `limit`.
/// Rounding errs towards a hit.
inline float rayEntersBounds(IN(Bounds) bounds, vec3 origin, vec3 reciprocal, float limit) {
  vec3 toLow = (bounds.low - origin) * reciprocal;
  vec3 toHigh = (bounds.high - origin) * reciprocal;
  vec3 nearest = min(toLow, toHigh);
  vec3 farthest = max(toLow, toHigh);
  float enter = max(max(nearest.x, nearest.y), max(nearest.z, 0.0f));
  float leave = min(min(farthest.x, farthest.y), min(farthest.z, limit));
  return enter <= leave * 1.000001f ? enter : farAway;
}

END_KERNELS

#endif
