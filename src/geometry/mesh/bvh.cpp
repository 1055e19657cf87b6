#include "geometry/mesh/bvh.h"

#if MENISCUS_EMBREE_MAJOR == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include <algorithm>
#include <array>
#include <memory>

#include "meniscus/error.h"

namespace meniscus {
namespace {

constexpr uint largestLeaf = 4;

/// Lives in Embree's memory until the tree has been flattened.
struct BuiltNode {
  std::array<const BuiltNode*, 2> children{};
  std::array<uint, largestLeaf> triangles{};
  uint count = 0;
};

BuiltNode* newNode(RTCThreadLocalAllocator allocator) {
  return new (rtcThreadLocalAlloc(allocator, sizeof(BuiltNode), alignof(BuiltNode))) BuiltNode;
}

const BuiltNode* buildWithEmbree(RTCBVH storage, std::span<const Triangle> triangles) {
  std::vector<RTCBuildPrimitive> boxes;
  boxes.reserve(triangles.size());
  for (const Triangle& triangle : triangles) {
    const auto [low, high] = boundsOf(triangle);
    boxes.push_back({low.x, low.y, low.z, 0, high.x, high.y, high.z, static_cast<uint>(boxes.size())});
  }

  RTCBuildArguments build = rtcDefaultBuildArguments();
  build.bvh = storage;
  build.maxDepth = deepestBvh;
  build.minLeafSize = 2;
  build.maxLeafSize = largestLeaf;
  build.primitives = boxes.data();
  build.primitiveCount = build.primitiveArrayCapacity = boxes.size();
  build.createNode = [](RTCThreadLocalAllocator allocator, uint, void*) -> void* {
    return newNode(allocator);
  };
  build.setNodeBounds = [](void*, const RTCBounds**, uint, void*) {};
  build.setNodeChildren = [](void* node, void** children, uint, void*) {
    static_cast<BuiltNode*>(node)->children = {static_cast<BuiltNode*>(children[0]),
                                               static_cast<BuiltNode*>(children[1])};
  };
  build.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* members,
                        std::size_t count, void*) -> void* {
    BuiltNode* leaf = newNode(allocator);
    leaf->triangles.fill(~0u);
    for (; leaf->count < count; ++leaf->count) leaf->triangles[leaf->count] = members[leaf->count].primID;
    std::ranges::sort(leaf->triangles);  // Embree's order depends on its threads.
    return leaf;
  };
  return static_cast<const BuiltNode*>(rtcBuildBVH(&build));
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

void flatten(const BuiltNode& built, uint place, std::span<const Triangle> source, Bvh& tree) {
  const uint firstTriangle = tree.triangles.size();
  BvhNode node{emptyBounds(), firstTriangle, built.count};
  for (uint i = 0; i < built.count; ++i) {
    tree.sourceIndices.push_back(built.triangles[i]);
    tree.triangles.push_back(source[built.triangles[i]]);
    node.bounds = mergeBounds(node.bounds, boundsOf(tree.triangles.back()));
  }
  if (built.count == 0) {
    node.first = tree.nodes.size();
    tree.nodes.resize(node.first + 2);
    tree.discs.resize(node.first + 2);
    for (uint side = 0; side < 2; ++side) {
      flatten(*built.children[side], node.first + side, source, tree);
      node.bounds = mergeBounds(node.bounds, tree.nodes[node.first + side].bounds);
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
  const std::shared_ptr<RTCDeviceTy> embree(rtcNewDevice(nullptr), rtcReleaseDevice);
  const std::shared_ptr<RTCBVHTy> storage(rtcNewBVH(embree.get()), rtcReleaseBVH);
  const BuiltNode* root = buildWithEmbree(storage.get(), source);
  if (root == nullptr) throw Error("Embree could not build the tree of a mesh");
  nodes.resize(1);
  discs.resize(1);
  flatten(*root, 0, source, *this);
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
