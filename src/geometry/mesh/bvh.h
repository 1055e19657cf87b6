#pragma once

#include <span>
#include <utility>
#include <vector>

#include "geometry/shape_data.h"

namespace meniscus {

/// Outward, and as long as the triangle's area.
inline vec3 areaVector(const Triangle& t) { return 0.5f * cross(t.b - t.a, t.c - t.a); }
inline vec3 centroid(const Triangle& t) { return (t.a + t.b + t.c) / 3.0f; }
inline Bounds boundsOf(const Triangle& t) { return {min(min(t.a, t.b), t.c), max(max(t.a, t.b), t.c)}; }

/// The box test and the triangle test round differently, and a box must not hide a hit on its edge.
inline Bounds withRoundingMargin(const Bounds& bounds) {
  return growBounds(bounds, 1e-5f * length(max(abs(bounds.low), abs(bounds.high))) + 1e-4f);
}

/// The same triangle, with its longest edge from `a` to `b`.
inline Triangle withLongestEdgeFirst(Triangle t) {
  for (int turn = 0; turn < 2 && length(t.b - t.a) < max(length(t.c - t.b), length(t.a - t.c)); ++turn)
    t = {t.b, t.c, t.a};
  return t;
}

/// Whether halving may stop: its first edge is within `size`, or too short for floats so far from zero to
/// cut.
inline bool isWithinSize(const Triangle& t, float size) {
  return length(t.b - t.a) <= max(size, 1e-5f * length(t.a));
}

/// Cut at the middle of its first edge.
inline std::pair<Triangle, Triangle> halvesOf(const Triangle& t) {
  const vec3 middle = 0.5f * (t.a + t.b);
  return {{t.a, middle, t.c}, {middle, t.b, t.c}};
}

/// A flat cylinder about some triangles. On a slanting surface it is far tighter than a box.
struct Disc {
  vec3 centre;
  float radius;
  vec3 axis;
  float halfThickness;
};

/// A binary bounding-volume hierarchy (BVH). The root is first, and children come after their parents.
struct Bvh {
  explicit Bvh(std::span<const Triangle> source);

  /// The distance to the nearest triangle, or `limit` if that is less.
  /// `guess` is a triangle to try first, and becomes the nearest one.
  float distanceTo(vec3 point, float limit, uint& guess) const;

  std::vector<BvhNode> nodes;       ///< None without triangles.
  std::vector<Disc> discs;          ///< One for each node.
  std::vector<Triangle> triangles;  ///< In the order of the leaves.
  std::vector<uint> sourceIndices;  ///< Where each triangle was in `source`.
};

}  // namespace meniscus
