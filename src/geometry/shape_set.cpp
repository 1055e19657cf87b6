#include "geometry/shape_set.h"

#include <glm/gtc/quaternion.hpp>
#include <map>

#include "core/vectors.h"
#include "geometry/domain_bounds.h"
#include "geometry/mesh/bvh.h"
#include "geometry/mesh/mesh_shell.h"
#include "geometry/mesh/shading_normals.h"
#include "geometry/mesh/shape_mesh.h"
#include "geometry/mesh/thin_parts.h"
#include "geometry/surfels.h"

namespace meniscus {
namespace {

/// The arrays that all the meshes of a set share.
struct MeshArrays {
  BakedMesh add(const RepairedMesh& mesh, ShapeRole role) {
    const MeshSdf field = bakeSdf(mesh, role);

    const BakedMesh baked{field.bounds, field.grid, static_cast<uint>(distances.size()),
                          static_cast<uint>(nodes.size()), static_cast<uint>(triangles.size())};
    distances.insert(distances.end(), field.distances.begin(), field.distances.end());

    // The box test and the triangle test round differently, and a box must not hide a hit on its edge.
    const float margin = 1e-5f * length(max(abs(field.bounds.low), abs(field.bounds.high))) + 1e-4f;
    const Bvh tree(mesh.trianglesWhere([](const Face&) { return true; }));
    parents.resize(nodes.size() + tree.nodes.size());
    for (const BvhNode& node : tree.nodes) {
      if (node.count == 0)
        std::fill_n(&parents[baked.firstNode + node.first], 2, nodes.size() - baked.firstNode);
      nodes.push_back({growBounds(node.bounds, margin), node.first, node.count});
    }
    triangles.insert(triangles.end(), tree.triangles.begin(), tree.triangles.end());
    const std::vector<TriangleShading> shadedFaces = shadeFaces(mesh);
    for (const uint face : tree.sourceIndices) shading.push_back(shadedFaces[face]);
    return baked;
  }

  std::vector<float> distances;
  std::vector<BvhNode> nodes;
  std::vector<uint> parents;
  std::vector<Triangle> triangles;
  std::vector<TriangleShading> shading;
};

PlacedShape unplaced(const Shape& shape, double cell) {
  if (isMeshed(shape)) return {.kind = meshShape};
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
    default:
      return {.kind = planeShape};
  }
}

/// One mesh, for all the shapes that are instances of it.
struct MeshSource {
  MeshSource(const Shape& shape, double cell, ShapeRole role, bool isGlass)
      : mesh(meshOf(shape, cell, role)) {
    // A ray that enters glass must leave it again, so a sheet of it is a thin pane.
    constexpr float paneThickness = 0.1f;
    if (isGlass && std::ranges::any_of(mesh.faces, &Face::inSheet)) thickenSheets(mesh, paneThickness);
    isThin = role != ShapeRole::region && hasThinParts(mesh);
  }

  RepairedMesh mesh;
  bool isThin;
};

/// The domain's bounds in a shape's frame.
Bounds domainSeenFrom(const PlacedShape& shape, const Bounds& domain) {
  const mat3 turn = transpose(shape.worldFromShape);
  const vec3 reach = mat3(abs(turn[0]), abs(turn[1]), abs(turn[2])) * (0.5f * (domain.high - domain.low));
  return {pointInShape(shape, centreOf(domain)) - reach, pointInShape(shape, centreOf(domain)) + reach};
}

Bounds worldBounds(const PlacedShape& shape, const std::vector<BakedMesh>& bakes) {
  if (shape.kind == planeShape) return everywhere();
  const mat3& turn = shape.worldFromShape;
  const mat3 spread(abs(turn[0]), abs(turn[1]), abs(turn[2]));

  const vec3& half = shape.halfSize;
  vec3 centre = shape.position;
  vec3 reach = spread[1] * half.y + half.x;
  if (shape.kind == boxShape) {
    reach = spread * half;
  } else if (shape.kind == cylinderShape) {
    reach = spread[1] * half.y + half.x * sqrt(turn[0] * turn[0] + turn[2] * turn[2]);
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

std::vector<Shape> solidsAtTimeZero(const Scene& scene) {
  std::vector<Shape> shapes;
  for (const Solid& solid : scene.solids) {
    Shape& shape = shapes.emplace_back(solid.shape);
    if (solid.keyframes.empty()) continue;
    shape.position = solid.keyframes[0].position.value_or(shape.position);
    shape.rotation = solid.keyframes[0].rotation.value_or(shape.rotation);
  }
  return shapes;
}

ShapeSet::ShapeSet(Device& device, std::span<const Shape> shapes, double cell)
    : ShapeSet(device, shapes, cell, nullptr) {}

ShapeSet::ShapeSet(Device& device, const Scene& scene)
    : ShapeSet(device, solidsAtTimeZero(scene), scene.domain.cell, &scene) {}

ShapeSet::ShapeSet(Device& device, std::span<const Shape> shapes, double cell, const Scene* scene)
    : device_(&device), surfels_(shapes.size()) {
  MeshArrays arrays;
  std::map<std::tuple<MeshKey, ShapeRole, bool>, uint> bakeIndices;
  std::vector<MeshSource> sources;
  for (const Shape& shape : shapes) {
    const Solid* solid = scene != nullptr ? &scene->solids[poses_.size()] : nullptr;
    const ShapeRole role = solid != nullptr ? roleOf(*solid) : ShapeRole::region;
    const bool isGlass = solid != nullptr && solid->material == Material::glass;
    PlacedShape& placed = poses_.emplace_back(unplaced(shape, cell));
    if (placed.kind == meshShape) {
      const auto [bake, isNew] = bakeIndices.try_emplace({meshKeyOf(shape), role, isGlass}, bakes_.size());
      if (isNew) bakes_.push_back(arrays.add(sources.emplace_back(shape, cell, role, isGlass).mesh, role));
      placed.mesh = bake->second;
      placed.isThin = sources[placed.mesh].isThin;
    } else if (placed.kind == boxShape || placed.kind == cylinderShape) {
      placed.isThin = any(lessThan(2.001f * placed.halfSize, vec3(thinnestThickWall)));
    }
    anchors_.push_back(placed.kind == meshShape ? sources[placed.mesh].mesh.anchor : glm::dvec3(0));
    const glm::dmat3 turn = glm::mat3_cast(glm::dquat(glm::radians(toVector(shape.rotation))));
    placed.position = toVector(shape.position) / cell + turn * anchors_.back();
    placed.worldFromShape = turn;
    placed.bounds = worldBounds(placed, bakes_);

    if (solid == nullptr || (solid->name.empty() && !isFree(*solid))) continue;
    Bounds window = domainSeenFrom(placed, boundsOf(scene->domain));
    if (isFree(*solid) || !solid->keyframes.empty())
      window =
          placed.kind == planeShape ? growBounds(window, distance(window.low, window.high)) : everywhere();
    surfels_[poses_.size() - 1] =
        placed.kind == meshShape ? surfelsOf(sources[placed.mesh].mesh, window) : surfelsOf(placed, window);
  }

  placed_ = device.store(poses_);
  bounds_ = device.allocate<FourBounds>((poses_.size() + 3) / 4);
  for (uint index = 0; index < poses_.size(); index += 4) uploadBoundsAround(index);
  meshes_ = device.store(bakes_);
  distances_ = device.store(arrays.distances);
  nodes_ = device.store(arrays.nodes);
  parents_ = device.store(arrays.parents);
  triangles_ = device.store(arrays.triangles);
  shading_ = device.store(arrays.shading);
}

Shapes ShapeSet::view() const {
  return {placed_,    bounds_,  meshes_,
          distances_, nodes_,   parents_,
          triangles_, shading_, static_cast<uint>(poses_.size())};
}

void ShapeSet::setPose(uint index, glm::dvec3 positionInCells, glm::dmat3 worldFromShape) {
  poses_.at(index).position = positionInCells + worldFromShape * anchors_[index];
  poses_[index].worldFromShape = worldFromShape;
  uploadPose(index);
}

void ShapeSet::copyPoses(const ShapeSet& other) {
  for (uint index = 0; index < poses_.size(); ++index) {
    poses_[index].position = other.poses_.at(index).position;
    poses_[index].worldFromShape = other.poses_[index].worldFromShape;
    uploadPose(index);
  }
}

void ShapeSet::uploadPose(uint index) {
  PlacedShape& placed = poses_[index];
  placed.bounds = worldBounds(placed, bakes_);
  device_->upload(placed_.from(index), {placed});
  uploadBoundsAround(index);
}

void ShapeSet::uploadBoundsAround(uint index) {
  const uint first = index / 4 * 4;
  FourBounds four{};
  for (int lane = 0; lane < 4 && first + lane < poses_.size(); ++lane) {
    for (int axis = 0; axis < 3; ++axis) {
      four.low[axis][lane] = poses_[first + lane].bounds.low[axis];
      four.high[axis][lane] = poses_[first + lane].bounds.high[axis];
    }
  }
  device_->upload(bounds_.from(index / 4), {four});
}

}  // namespace meniscus
