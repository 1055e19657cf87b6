#include "geometry/mesh/bvh.h"

#include <algorithm>
#include <array>
#include <bit>

namespace meniscus {
namespace {

constexpr uint largestLeaf = 4;

constexpr int binCount = 16;

float halfAreaOf(const Bounds& bounds) {
  const vec3 size = bounds.high - bounds.low;
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// A triangle, while the tree is built.
struct Member {
  Bounds bounds;
  uint index;
};

struct Bin {
  void add(const Bounds& more, uint members) {
    bounds = mergeBounds(bounds, more);
    count += members;
  }
  float cost() const { return count > 0 ? float(count) * halfAreaOf(bounds) : farAway; }

  Bounds bounds = emptyBounds();
  uint count = 0;
};

/// Puts one child's members first, and returns how many they are: 0 for a leaf. It follows the surface area
/// heuristic (SAH) on bins of centres (Wald 2007), but halves where that could make the tree too deep.
std::size_t split(std::span<Member> members, int depth) {
  if (members.size() <= 2) return 0;
  Bin whole;
  Bounds centres = emptyBounds();
  for (const Member& member : members) {
    whole.add(member.bounds, 1);
    centres = mergeBounds(centres, {centreOf(member.bounds), centreOf(member.bounds)});
  }
  const vec3 scale = (binCount - 0.01f) / max(centres.high - centres.low, 1e-20f);
  const auto binOf = [&](const Member& member) {
    return ivec3(scale * (centreOf(member.bounds) - centres.low));
  };
  std::array<std::array<Bin, binCount>, 3> bins;
  for (const Member& member : members) {
    const ivec3 places = binOf(member);
    for (int axis = 0; axis < 3; ++axis) bins[axis][places[axis]].add(member.bounds, 1);
  }

  float least = farAway;
  int bestAxis = 0;
  int firstAbove = 0;
  for (int axis = 0; axis < 3; ++axis) {
    std::array<float, binCount> costsAbove{};
    Bin above;
    Bin below;
    for (int bin = binCount - 1; bin > 0; --bin) {
      above.add(bins[axis][bin].bounds, bins[axis][bin].count);
      costsAbove[bin] = above.cost();
    }
    for (int bin = 1; bin < binCount; ++bin) {
      below.add(bins[axis][bin - 1].bounds, bins[axis][bin - 1].count);
      if (const float cost = below.cost() + costsAbove[bin]; cost < least) {
        least = cost;
        bestAxis = axis;
        firstAbove = bin;
      }
    }
  }
  if (members.size() <= largestLeaf && whole.cost() <= least + halfAreaOf(whole.bounds)) return 0;
  if (firstAbove == 0 || depth + int(std::bit_width(members.size())) >= deepestBvh) return members.size() / 2;
  return std::ranges::stable_partition(
             members, [&](const Member& member) { return binOf(member)[bestAxis] < firstAbove; })
             .begin() -
         members.begin();
}

Disc discAround(std::span<const Triangle> triangles, const Bounds& bounds) {
  vec3 area(0);
  for (const Triangle& triangle : triangles) area += areaVector(triangle);
  const vec3 centre = 0.5f * (bounds.low + bounds.high);
  const vec3 axis = directionOrUp(area);

  float lowest = farAway;
  float highest = -farAway;
  float squaredRadius = 0;
  for (const Triangle& triangle : triangles) {
    for (const vec3 offset : {triangle.a - centre, triangle.b - centre, triangle.c - centre}) {
      const float height = dot(offset, axis);
      const vec3 across = offset - height * axis;
      lowest = min(lowest, height);
      highest = max(highest, height);
      squaredRadius = max(squaredRadius, dot(across, across));
    }
  }
  return {centre + 0.5f * (lowest + highest) * axis, sqrt(squaredRadius), axis, 0.5f * (highest - lowest)};
}

float squaredDistanceToDisc(const Disc& disc, vec3 point) {
  const vec3 offset = point - disc.centre;
  const float height = dot(offset, disc.axis);
  const vec2 excess(length(offset - height * disc.axis) - disc.radius, abs(height) - disc.halfThickness);
  const vec2 outside = 0.5f * (excess + abs(excess));
  return dot(outside, outside);
}

void build(std::span<Member> members, uint place, int depth, std::span<const Triangle> source, Bvh& tree) {
  const uint firstTriangle = tree.triangles.size();
  BvhNode node{emptyBounds(), firstTriangle, 0};
  if (const std::size_t cut = split(members, depth); cut > 0) {
    node.first = tree.nodes.size();
    tree.nodes.resize(node.first + 2);
    tree.discs.resize(node.first + 2);
    build(members.first(cut), node.first, depth + 1, source, tree);
    build(members.subspan(cut), node.first + 1, depth + 1, source, tree);
    node.bounds = mergeBounds(tree.nodes[node.first].bounds, tree.nodes[node.first + 1].bounds);
  } else {
    node.count = members.size();
    for (const Member& member : members) {
      tree.sourceIndices.push_back(member.index);
      tree.triangles.push_back(source[member.index]);
      node.bounds = mergeBounds(node.bounds, member.bounds);
    }
  }
  tree.nodes[place] = node;
  tree.discs[place] = discAround(std::span(tree.triangles).subspan(firstTriangle), node.bounds);
}

float squaredDistanceToEdge(vec3 edge, vec3 offset) {
  const vec3 away = offset - edge * clamp(dot(offset, edge) / dot(edge, edge), 0.0f, 1.0f);
  return dot(away, away);
}

/// Or `toBeat`, if that is less.
float squaredDistanceToTriangle(const Triangle& triangle, vec3 point, float toBeat) {
  const std::array edges{triangle.b - triangle.a, triangle.c - triangle.b, triangle.a - triangle.c};
  const std::array offsets{point - triangle.a, point - triangle.b, point - triangle.c};
  const vec3 normal = cross(edges[0], edges[1]);
  const float height = dot(normal, offsets[0]);
  if (height * height > toBeat * dot(normal, normal)) return toBeat;

  bool overFace = true;
  for (int i = 0; i < 3; ++i) {
    if (dot(cross(normal, edges[i]), offsets[i]) > 0) continue;
    overFace = false;
    toBeat = min(toBeat, squaredDistanceToEdge(edges[i], offsets[i]));
  }
  return overFace ? min(toBeat, height * height / dot(normal, normal)) : toBeat;
}

}  // namespace

Bvh::Bvh(std::span<const Triangle> source) {
  if (source.empty()) return;
  std::vector<Member> members(source.size());
  for (uint index = 0; index < source.size(); ++index) members[index] = {boundsOf(source[index]), index};
  nodes.resize(1);
  discs.resize(1);
  build(members, 0, 1, source, *this);
}

[[gnu::flatten]] float Bvh::distanceTo(vec3 point, float limit, uint& guess) const {
  if (nodes.empty()) return limit;
  struct Waiting {
    uint node;
    float squaredDistance;
  };
  const auto bounded = [&](uint node) {
    return Waiting{node, max(squaredDistanceToBounds(nodes[node].bounds, point),
                             squaredDistanceToDisc(discs[node], point))};
  };
  Waiting waiting[deepestBvh + 1];
  int waitingCount = 0;
  waiting[waitingCount++] = {0, 0};

  float best = squaredDistanceToTriangle(triangles[guess], point, limit * limit);
  while (waitingCount > 0) {
    const Waiting next = waiting[--waitingCount];
    if (next.squaredDistance >= best) continue;
    const BvhNode& node = nodes[next.node];
    if (node.count == 0) {
      const Waiting left = bounded(node.first);
      const Waiting right = bounded(node.first + 1);
      const int leftIsNearer = left.squaredDistance < right.squaredDistance ? 1 : 0;
      waiting[waitingCount + leftIsNearer] = left;
      waiting[waitingCount + 1 - leftIsNearer] = right;
      waitingCount += 2;
    }
    for (uint i = node.first; i < node.first + node.count; ++i) {
      const float candidate = squaredDistanceToTriangle(triangles[i], point, best);
      if (candidate < best) guess = i;
      best = candidate;
    }
  }
  return sqrt(best);
}

}  // namespace meniscus
