#include "geometry/mesh/winding_number.h"

namespace meniscus {
namespace {

/// Van Oosterom and Strackee (1983).
float solidAngle(const Triangle& triangle, vec3 point) {
  const vec3 a = triangle.a - point;
  const vec3 b = triangle.b - point;
  const vec3 c = triangle.c - point;
  const vec3 lengths(length(a), length(b), length(c));
  return 2 * std::atan2(dot(a, cross(b - a, c - a)), lengths.x * lengths.y * lengths.z +
                                                         dot(lengths, vec3(dot(b, c), dot(c, a), dot(a, b))));
}

}  // namespace

WindingNumber::Expansion WindingNumber::combine(std::span<const Expansion> pieces) {
  Expansion whole;
  for (const Expansion& piece : pieces) whole.area += piece.area;
  for (const Expansion& piece : pieces) whole.centre += piece.centre * (piece.area / whole.area);
  for (const Expansion& piece : pieces) {
    const vec3 offset = piece.centre - whole.centre;
    whole.radius = max(whole.radius, length(offset) + piece.radius);
    whole.dipole += piece.dipole;
    whole.moment += piece.moment + glm::outerProduct(offset, piece.dipole);
  }
  return whole;
}

WindingNumber::WindingNumber(const Bvh& tree) : tree_(tree), expansions_(tree.nodes.size()) {
  std::vector<Expansion> pieces;
  for (std::size_t index = tree.nodes.size(); index-- > 0;) {
    const BvhNode& node = tree.nodes[index];
    pieces.clear();
    if (node.count == 0) pieces = {expansions_[node.first], expansions_[node.first + 1]};
    for (uint i = 0; i < node.count; ++i) {
      const Triangle& triangle = tree.triangles[node.first + i];
      const vec3 centre = centroid(triangle);
      const float radius =
          max(length(triangle.a - centre), max(length(triangle.b - centre), length(triangle.c - centre)));
      pieces.push_back({centre, radius, length(areaVector(triangle)), areaVector(triangle)});
    }
    Expansion& whole = expansions_[index] = combine(pieces);
    const vec3 toFarthestCorner = max(node.bounds.high - whole.centre, whole.centre - node.bounds.low);
    whole.radius = min(whole.radius, length(toFarthestCorner));
  }
}

[[gnu::flatten]] float WindingNumber::at(vec3 point, float farRadii) const {
  if (expansions_.empty()) return 0;
  uint waiting[deepestBvh + 1];
  int waitingCount = 0;
  waiting[waitingCount++] = 0;

  float angle = 0;
  while (waitingCount > 0) {
    const uint index = waiting[--waitingCount];
    const Expansion& far = expansions_[index];
    const vec3 offset = far.centre - point;
    const float squared = dot(offset, offset);
    if (squared > farRadii * farRadii * far.radius * far.radius) {
      const float trace = far.moment[0][0] + far.moment[1][1] + far.moment[2][2];
      angle += (dot(offset, far.dipole) + trace - 3 * dot(offset, far.moment * offset) / squared) /
               (squared * sqrt(squared));
      continue;
    }
    const BvhNode& node = tree_.nodes[index];
    if (node.count == 0) {
      waiting[waitingCount++] = node.first;
      waiting[waitingCount++] = node.first + 1;
    }
    for (uint i = 0; i < node.count; ++i) angle += solidAngle(tree_.triangles[node.first + i], point);
  }
  return angle / (4 * pi);
}

}  // namespace meniscus
