#include "rigid/convex_parts.h"

#include <LinearMath/btConvexHullComputer.h>

#include <algorithm>
#include <array>

#include "geometry/mesh/bvh.h"
#include "rigid/bullet_vectors.h"

namespace meniscus {
namespace {

constexpr float tolerance = 0.1f;
constexpr std::size_t mostParts = 256;

struct Plane {
  float heightOf(vec3 point) const { return dot(normal, point - through); }

  vec3 through;
  vec3 normal;
};

/// All the corners, or of a fine mesh only those that are outermost along a spiral of directions.
std::vector<vec3> outerCorners(const std::vector<Triangle>& triangles) {
  constexpr int directions = 256;
  constexpr float goldenAngle = 2.39996323f;
  std::vector<vec3> corners;
  for (const Triangle& triangle : triangles)
    corners.insert(corners.end(), {triangle.a, triangle.b, triangle.c});
  if (corners.size() <= std::size_t{16} * directions) return corners;
  std::vector<vec3> outer;
  for (int turn = 0; turn < directions; ++turn) {
    const float rise = 2 * (float(turn) + 0.5f) / directions - 1;
    const vec3 direction(
        sqrt(1 - rise * rise) * vec2(cos(float(turn) * goldenAngle), sin(float(turn) * goldenAngle)), rise);
    outer.push_back(std::ranges::max(corners, {}, [&](vec3 corner) { return dot(corner, direction); }));
  }
  return outer;
}

struct Part {
  explicit Part(std::vector<Triangle> surface) : triangles(std::move(surface)) {
    if (triangles.empty()) return;
    const std::vector<vec3> points = outerCorners(triangles);
    btConvexHullComputer hull;
    hull.compute(&points[0].x, sizeof(vec3), int(points.size()), 0, 0);
    for (int corner = 0; corner < hull.vertices.size(); ++corner)
      corners.push_back(points[hull.original_vertex_index[corner]]);

    for (int face = 0; face < hull.faces.size(); ++face) {
      const btConvexHullComputer::Edge* first = &hull.edges[hull.faces[face]];
      const vec3 start = fromBullet(hull.vertices[first->getSourceVertex()]);
      vec3 area(0);
      for (const auto* edge = first->getNextEdgeOfFace(); edge != first; edge = edge->getNextEdgeOfFace())
        area += areaVector({start, fromBullet(hull.vertices[edge->getSourceVertex()]),
                            fromBullet(hull.vertices[edge->getTargetVertex()])});
      planes.push_back({start, directionOrUp(area)});
      volume += dot(area, start - corners[0]) / 3;
    }
  }

  /// Finds the triangle that has the most hull before it.
  void measure() {
    constexpr std::size_t mostSamples = 500;
    for (std::size_t i = 0; i < triangles.size() && volume > 0; i += triangles.size() / mostSamples + 1) {
      if (length(areaVector(triangles[i])) < 1e-5f) continue;  // Its normal is all rounding.
      const Plane face{centroid(triangles[i]), normalize(areaVector(triangles[i]))};
      float depth = 0;
      for (const vec3 corner : corners) depth = max(depth, face.heightOf(corner));
      for (const Plane& plane : planes) {
        if (dot(plane.normal, face.normal) > 0.01f)
          depth = min(depth, -plane.heightOf(face.through) / dot(plane.normal, face.normal));
      }
      if (depth > concavity) std::tie(concavity, deepest) = std::pair(depth, face);
    }
  }

  std::vector<Triangle> triangles;
  std::vector<vec3> corners;
  std::vector<Plane> planes;
  float volume = 0;
  float concavity = 0;
  Plane deepest{};
};

/// The surface of the solid that is behind a plane.
std::vector<Triangle> clipped(const std::vector<Triangle>& triangles, const Plane& plane) {
  constexpr float onPlane = 1e-3f;
  std::vector<Triangle> behind;
  for (const Triangle& triangle : triangles) {
    const std::array corners{triangle.a, triangle.b, triangle.c};
    vec3 heights(plane.heightOf(triangle.a), plane.heightOf(triangle.b), plane.heightOf(triangle.c));
    heights = mix(heights, vec3(0), lessThan(abs(heights), vec3(onPlane)));
    if (heights == vec3(0) && dot(areaVector(triangle), plane.normal) < 0) continue;
    std::array<vec3, 4> kept{};
    int count = 0;
    for (int i = 0; i < 3; ++i) {
      const int next = (i + 1) % 3;
      if (heights[i] <= 0) kept[count++] = corners[i];
      if (heights[i] * heights[next] < 0)
        kept[count++] = mix(corners[i], corners[next], heights[i] / (heights[i] - heights[next]));
    }
    for (int i = 2; i < count; ++i) behind.push_back({kept[0], kept[i - 1], kept[i]});
  }
  return behind;
}

std::pair<Part, Part> halvesOf(const Part& part) {
  Bounds bounds = emptyBounds();
  for (const vec3 corner : part.corners) bounds = mergeBounds(bounds, {corner, corner});
  const vec3 size = bounds.high - bounds.low;
  const auto cutBy = [&](const Plane& plane) {
    return std::pair(Part(clipped(part.triangles, plane)),
                     Part(clipped(part.triangles, {plane.through, -plane.normal})));
  };
  // A cut that frees no volume yet is taken across the longest side, so that the next ones can.
  const auto costOf = [&](const std::pair<Part, Part>& halves, float across) {
    return halves.first.volume + halves.second.volume - 0.02f * part.volume * across / length(size);
  };
  std::pair<Part, Part> best = cutBy(part.deepest);
  float least = costOf(best, 0);
  for (int axis = 0; axis < 3; ++axis) {
    std::pair<Part, Part> halves = cutBy({0.5f * (bounds.low + bounds.high), mat3(1)[axis]});
    if (costOf(halves, size[axis]) >= least) continue;
    least = costOf(halves, size[axis]);
    best = std::move(halves);
  }
  return best;
}

}  // namespace

std::vector<std::vector<vec3>> convexPartsOf(std::span<const Triangle> triangles) {
  std::vector<Part> parts;
  parts.emplace_back(std::vector(triangles.begin(), triangles.end())).measure();
  while (parts.size() < mostParts) {
    const auto worst = std::ranges::max_element(parts, {}, &Part::concavity);
    if (worst->concavity <= tolerance) break;
    auto [first, second] = halvesOf(*worst);
    first.measure();
    second.measure();
    *worst = std::move(first);
    parts.push_back(std::move(second));
  }
  std::vector<std::vector<vec3>> hulls;
  for (Part& part : parts) {
    if (!part.corners.empty()) hulls.push_back(std::move(part.corners));
  }
  return hulls;
}

}  // namespace meniscus
