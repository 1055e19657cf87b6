#include "geometry/shape_set.h"

#include <glm/gtc/quaternion.hpp>
#include <map>

#include "base/vectors.h"
#include "geometry/mesh_field.h"
#include "geometry/shading_normals.h"
#include "geometry/triangle_tree.h"

namespace meniscus {
namespace {

/// The arrays that all the meshes of a set share.
struct MeshArrays {
  BakedMesh add(const RepairedMesh& mesh) {
    const MeshField field = bakeField(mesh);
    const BakedMesh baked{field.bounds, field.grid, static_cast<uint>(distances.size()),
                          static_cast<uint>(nodes.size()), static_cast<uint>(triangles.size())};
    distances.insert(distances.end(), field.distances.begin(), field.distances.end());

    // The box test and the triangle test round differently, and a box must not hide a hit on its edge.
    const float margin = 1e-5f * length(max(abs(field.bounds.low), abs(field.bounds.high))) + 1e-4f;
    const TriangleTree tree(mesh.trianglesWhere([](const Face&) { return true; }));
    for (const TreeNode& node : tree.nodes)
      nodes.push_back({growBounds(node.bounds, margin), node.first, node.count});
    triangles.insert(triangles.end(), tree.triangles.begin(), tree.triangles.end());
    const std::vector<TriangleShading> shadedFaces = shadeFaces(mesh);
    for (const uint face : tree.sourceIndices) shading.push_back(shadedFaces[face]);
    return baked;
  }

  std::vector<float> distances;
  std::vector<TreeNode> nodes;
  std::vector<Triangle> triangles;
  std::vector<TriangleShading> shading;
};

PlacedShape unplaced(const Shape& shape, double cell) {
  const vec3 round = glm::dvec3(shape.radius, shape.height / 2, shape.radius) / cell;
  switch (shape.kind) {
    case ShapeKind::box:
      return {.kind = boxShape, .halfSize = toVector(shape.size) / (2 * cell)};
    case ShapeKind::sphere:
      return {.kind = sphereShape, .halfSize = round * vec3(1, 0, 1)};
    case ShapeKind::cylinder:
      return {.kind = cylinderShape, .halfSize = round};
    case ShapeKind::capsule:
      return {.kind = capsuleShape, .halfSize = round};
    case ShapeKind::plane:
      return {.kind = planeShape};
    case ShapeKind::mesh:
      break;
  }
  if (!shape.mesh) throw InputError("a mesh shape has no mesh");
  return {.kind = meshShape};
}

Bounds worldBounds(const PlacedShape& shape, const std::vector<BakedMesh>& bakes) {
  if (shape.kind == planeShape) return {vec3(-farAway), vec3(farAway)};
  const mat3& turn = shape.worldFromShape;
  const mat3 spread(abs(turn[0]), abs(turn[1]), abs(turn[2]));

  vec3 centre = shape.position;
  vec3 reach = spread[1] * shape.halfSize.y + shape.halfSize.x;
  if (shape.kind == boxShape) {
    reach = spread * shape.halfSize;
  } else if (shape.kind == cylinderShape) {
    reach = spread[1] * shape.halfSize.y + shape.halfSize.x * sqrt(turn[0] * turn[0] + turn[2] * turn[2]);
  } else if (shape.kind == meshShape) {
    const auto [low, high] = bakes[shape.mesh].bounds;
    centre += turn * (0.5f * (low + high));
    reach = spread * (0.5f * (high - low));
  }
  // So that rounding cannot cut a ray off just short of a face that lies in the bounds.
  reach += 1e-6f * (length(centre) + length(reach));
  return {centre - reach, centre + reach};
}

}  // namespace

ShapeSet::ShapeSet(Device& device, std::span<const Shape> shapes, double cell) : device_(&device) {
  MeshArrays arrays;
  std::map<std::pair<const Mesh*, double>, uint> bakeIndices;
  for (const Shape& shape : shapes) {
    PlacedShape& placed = poses_.emplace_back(unplaced(shape, cell));
    if (placed.kind == meshShape) {
      const auto [bake, isNew] = bakeIndices.try_emplace({shape.mesh.get(), shape.scale}, bakes_.size());
      if (isNew) bakes_.push_back(arrays.add(repairMesh(*shape.mesh, shape.scale / cell)));
      placed.mesh = bake->second;
    }
    placed.position = toVector(shape.position) / cell;
    placed.worldFromShape = glm::mat3_cast(glm::dquat(glm::radians(toVector(shape.rotation))));
    placed.bounds = worldBounds(placed, bakes_);
  }

  placed_ = device.store(poses_);
  meshes_ = device.store(bakes_);
  distances_ = device.store(arrays.distances);
  nodes_ = device.store(arrays.nodes);
  triangles_ = device.store(arrays.triangles);
  shading_ = device.store(arrays.shading);
}

Shapes ShapeSet::view() const {
  return {placed_, meshes_, distances_, nodes_, triangles_, shading_, static_cast<uint>(poses_.size())};
}

void ShapeSet::setPose(uint index, vec3 positionInCells, mat3 worldFromShape) {
  PlacedShape& placed = poses_.at(index);
  placed.position = positionInCells;
  placed.worldFromShape = worldFromShape;
  placed.bounds = worldBounds(placed, bakes_);
  device_->upload(placed_.from(index), {placed});
}

}  // namespace meniscus
