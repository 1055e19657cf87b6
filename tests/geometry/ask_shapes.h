// Runs the query kernels, and makes points and directions to ask about.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "geometry/shape_set.h"
#include "shape_queries.h"

namespace meniscus::test {

inline std::vector<PointAnswer> askPoints(Device& device, const ShapeSet& set,
                                          const std::vector<vec3>& points) {
  const Buffer<vec3> asked = device.store(points);
  const Buffer<PointAnswer> answers = device.allocate<PointAnswer>(points.size());
  device.run(QueryPointsArgs{.shapes = set.view(), .points = asked, .answers = answers}, points.size());
  return device.download(answers);
}

inline std::vector<ShapeHit> askRays(Device& device, const ShapeSet& set, const std::vector<QueryRay>& rays,
                                     float limit = farAway) {
  const Buffer<QueryRay> asked = device.store(rays);
  const Buffer<ShapeHit> hits = device.allocate<ShapeHit>(rays.size());
  device.run(CastRaysArgs{.shapes = set.view(), .rays = asked, .hits = hits, .limit = limit}, rays.size());
  return device.download(hits);
}

inline testing::AssertionResult isNear(vec3 found, vec3 expected, float tolerance = 1e-4f) {
  if (length(found - expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "got " << found.x << ", " << found.y << ", " << found.z
                                     << ", expected " << expected.x << ", " << expected.y << ", "
                                     << expected.z;
}

/// Spread evenly through a box, on no lattice (Roberts's R3 sequence).
inline std::vector<vec3> pointsIn(Bounds box, int count) {
  std::vector<vec3> points(count);
  for (int i = 0; i < count; ++i) {
    const vec3 unit = fract(0.5 + (i + 1.0) * glm::dvec3(0.8191725133962, 0.6710436067038, 0.5497004779020));
    points[i] = mix(box.low, box.high, unit);
  }
  return points;
}

inline std::vector<vec3> directions(int count) {
  std::vector<vec3> points = pointsIn({vec3(-1), vec3(1)}, count);
  for (vec3& point : points) point = normalize(point);
  return points;
}

}  // namespace meniscus::test
