#include "geometry/mesh/deforming_mesh.h"

#include <algorithm>
#include <set>

#include "core/vectors.h"
#include "geometry/mesh/deforming_sdf_kernels.h"
#include "geometry/mesh/mesh_sdf.h"
#include "geometry/mesh/thin_parts.h"

namespace meniscus {
namespace {

/// Parts that touch in one pose may part in another, and must not be welded.
Mesh poseToRepair(const MeshPlayback& playback) {
  constexpr int tries = 4;
  const Vertices* best = nullptr;
  std::size_t mostApart = 0;
  for (int attempt = 0; attempt <= tries && mostApart < playback.mesh().vertices.size(); ++attempt) {
    const Vertices& pose = playback.pose(attempt * (playback.poseCount() - 1) / tries);
    const std::size_t apart = std::set(pose.begin(), pose.end()).size();
    if (apart > mostApart) best = &pose;
    mostApart = std::max(mostApart, apart);
  }
  return {best != nullptr ? *best : Vertices(), playback.mesh().triangles, playback.mesh().origin};
}

/// Calls `visit` with the weights of the centres of the n² equal triangles that a triangle is cut into.
template <class Visit>
void forEachCentre(int n, const Visit& visit) {
  for (int row = 0; row < n; ++row) {
    for (int piece = 0; piece < 2 * (n - row) - 1; ++piece) {
      const vec2 place = (vec2(row, piece / 2) + float(1 + piece % 2) / 3) / float(n);
      visit(vec3(place, 1 - place.x - place.y));
    }
  }
}

int cutsFor(const Triangle& triangle) {
  const Triangle turned = withLongestEdgeFirst(triangle);
  return int(clamp(ceil(max(sqrt(2 * length(areaVector(triangle))), 0.5f * distance(turned.a, turned.b))),
                   1.0f, 512.0f));
}

}  // namespace

DeformingMesh::DeformingMesh(const Shape& shape, double cell, ShapeRole role)
    : playback_(shape),
      scale_(shape.scale / cell),
      repaired_(repairMesh(poseToRepair(playback_), scale_,
                           {shape.thickness ? Inside::shell : shape.inside, role != ShapeRole::region})) {
  // The anchor is that of the first pose, as for a mesh that is still.
  repaired_.anchor = anchorOf(*shape.mesh, scale_);
  shift_ = toVector(shape.mesh->origin) * scale_ - repaired_.anchor;

  const std::size_t given = shape.mesh->vertices.size();
  rims_.resize(repaired_.vertices.size() - given);
  for (const Face& face : repaired_.faces) {
    for (int corner = 0; corner < 3; ++corner) {
      if (face.corners[corner] >= given)
        rims_[face.corners[corner] - given].push_back(face.corners[(corner + 1) % 3]);
    }
  }

  const Bvh tree(repaired_.trianglesWhere([](const Face&) { return true; }));
  const std::vector<Face> unordered = repaired_.faces;
  std::ranges::transform(tree.sourceIndices, repaired_.faces.begin(),
                         [&](uint face) { return unordered[face]; });
  nodes_ = tree.nodes;
  findPadding(tree, float(shape.thickness.value_or(0) / cell / 2));
  sizeSdf(shape.deforms);
}

void DeformingMesh::findPadding(const Bvh& tree, float ofSheets) {
  std::vector<float> ofVertices(repaired_.vertices.size());
  for (uint index = 0; index < tree.triangles.size(); ++index) {
    const Triangle& triangle = tree.triangles[index];
    const Face& face = repaired_.faces[index];
    const int cuts = min(cutsFor(triangle), 4);
    float padding = 0;
    forEachCentre(cuts, [&](vec3 weights) {
      const float thickness = face.inSheet
                                  ? 0
                                  : thicknessBehind(tree, mat3(triangle.a, triangle.b, triangle.c) * weights,
                                                    directionOrUp(areaVector(triangle)));
      padding += (thinnestThickWall - thickness) / 2 / float(cuts * cuts);
    });
    if (face.inSheet) padding = max(padding, ofSheets);
    for (const uint corner : face.corners) ofVertices[corner] = max(ofVertices[corner], padding);
    mostPadding_ = max(mostPadding_, padding);
  }
  for (const Face& face : repaired_.faces)
    padding_.emplace_back(ofVertices[face.corners[0]], ofVertices[face.corners[1]],
                          ofVertices[face.corners[2]]);
}

void DeformingMesh::sizeSdf(bool mayTakeAnyPose) {
  vec3 largest(0);
  for (int number = 0; number < playback_.poseCount(); ++number) {
    Bounds bounds = emptyBounds();
    for (const auto& vertex : playback_.pose(number))
      bounds = mergeBounds(bounds, {toVector(vertex), toVector(vertex)});
    largest = max(largest, float(scale_) * (bounds.high - bounds.low));
  }
  spacing_ = clamp(mostOf(largest) / 32, 0.25f, 0.5f);
  if (mayTakeAnyPose) largest = vec3(1.2f * length(largest));
  sdfNodes_ = mostSdfNodes;
  const ivec3 nodes = gridAround(padded({vec3(0), largest})).nodes + coarsestSdfStride;
  sdfNodes_ = std::min<std::size_t>(volumeOf(nodes), mostSdfNodes);
}

SdfGrid DeformingMesh::gridAround(const Bounds& bounds) const {
  constexpr float margin = 1.5f;
  for (float spacing = spacing_;; spacing *= 1.05f) {
    // Nodes stay where they are as the bounds change, or the surface would tremble.
    const float block = coarsestSdfStride * spacing;
    const vec3 low = floor((bounds.low - margin) / block);
    const vec3 nodes = (ceil((bounds.high + margin) / block) - low) * float{coarsestSdfStride} + 1.0f;
    if (nodes.x * nodes.y * nodes.z <= float(sdfNodes_)) return {low * block, spacing, ivec3(nodes)};
  }
}

std::vector<vec3> DeformingMesh::verticesAt(double time) const {
  std::vector<vec3> vertices = playback_.at(time);
  for (vec3& vertex : vertices) vertex = clamp(glm::dvec3(vertex) * scale_ + shift_, -1e9, 1e9);
  for (const std::vector<uint>& rim : rims_) {
    vec3 centre(0);
    for (const uint vertex : rim) centre += vertices[vertex] / float(rim.size());
    vertices.push_back(centre);
  }
  return vertices;
}

std::vector<vec3> DeformingMesh::velocitiesAt(double time, double duration) const {
  std::vector<vec3> velocities = verticesAt(time + duration);
  std::ranges::transform(velocities, verticesAt(time), velocities.begin(),
                         [&](vec3 later, vec3 now) { return (later - now) / float(duration); });
  return velocities;
}

std::vector<Triangle> DeformingMesh::trianglesOf(const std::vector<vec3>& vertices) const {
  std::vector<Triangle> triangles(repaired_.faces.size());
  std::ranges::transform(repaired_.faces, triangles.begin(), [&](const Face& face) {
    return Triangle{vertices[face.corners[0]], vertices[face.corners[1]], vertices[face.corners[2]]};
  });
  return triangles;
}

std::vector<BvhNode> DeformingMesh::nodesAround(std::span<const Triangle> triangles) const {
  std::vector<BvhNode> nodes = nodes_;
  for (std::size_t index = nodes.size(); index-- > 0;) {
    BvhNode& node = nodes[index];
    node.bounds =
        node.count == 0 ? mergeBounds(nodes[node.first].bounds, nodes[node.first + 1].bounds) : emptyBounds();
    for (uint triangle = node.first; triangle < node.first + node.count; ++triangle)
      node.bounds = mergeBounds(node.bounds, withRoundingMargin(boundsOf(triangles[triangle])));
  }
  return nodes;
}

/// Each face keeps its number of them, so that a solver's lists stay valid.
std::vector<Surfel> DeformingMesh::surfelsOf(std::span<const Triangle> triangles) const {
  std::vector<Surfel> surfels;
  for (std::size_t index = 0; index < triangles.size(); ++index) {
    const Face& face = repaired_.faces[index];
    const int cuts = cutsFor(repaired_.triangle(face));
    const vec3 area = areaVector(triangles[index]) / float(cuts * cuts);
    const vec3 normal = directionOrUp(area);
    const mat3 corners(triangles[index].a, triangles[index].b, triangles[index].c);
    forEachCentre(cuts, [&](vec3 weights) {
      const vec3 lift = dot(padding_[index], weights) * normal;
      surfels.push_back({corners * weights + lift, area});
      if (face.inSheet) surfels.push_back({corners * weights - lift, -area});
    });
  }
  return surfels;
}

}  // namespace meniscus
