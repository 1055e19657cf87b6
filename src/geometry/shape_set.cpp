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
    addNodes(tree.nodes, margin);
    triangles.insert(triangles.end(), tree.triangles.begin(), tree.triangles.end());
    const std::vector<TriangleShading> shadedFaces = shadeFaces(mesh, mesh.vertices);
    for (const uint face : tree.sourceIndices) shading.push_back(shadedFaces[face]);
    return baked;
  }

  /// Its SDF is left for `deform`.
  BakedMesh add(const DeformingMesh& mesh) {
    const BakedMesh baked{{}, {}, uint(distances.size()), uint(nodes.size()), uint(triangles.size())};
    const std::vector<Triangle> own = mesh.trianglesOf(mesh.repaired().vertices);
    distances.resize(distances.size() + mesh.sdfNodes());
    addNodes(mesh.nodesAround(own), 0);
    std::ranges::copy(mesh.trianglesOf(mesh.verticesAt(0)), std::back_inserter(triangles));
    std::ranges::copy(shadeFaces(mesh.repaired(), mesh.repaired().vertices), std::back_inserter(shading));
    return baked;
  }

  void addNodes(const std::vector<BvhNode>& tree, float margin) {
    const std::size_t root = nodes.size();
    parents.resize(root + tree.size());
    for (const BvhNode& node : tree) {
      if (node.count == 0) std::fill_n(&parents[root + node.first], 2, nodes.size() - root);
      nodes.push_back({growBounds(node.bounds, margin), node.first, node.count});
    }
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
    : device_(&device), areProps_(shapes.size()), deforming_(shapes.size()), surfels_(shapes.size()) {
  MeshArrays arrays;
  for (const Shape& shape : shapes) {
    const std::size_t index = poses_.size();
    poses_.push_back(unplaced(shape, cell));
    if (!isDeforming(shape)) continue;
    DeformingMesh mesh(shape, cell, scene != nullptr ? ShapeRole::solid : ShapeRole::region);
    poses_.back().mesh = bakes_.size();
    bakes_.push_back(arrays.add(mesh));
    Buffer<vec3> padding = device.store(mesh.padding());
    deforming_[index] = std::make_unique<Deforming>(std::move(mesh), std::move(padding));
  }
  velocities_ = device.allocate<Triangle>(arrays.triangles.size());
  restTriangles_ = device.store(arrays.triangles);
  nearestTriangles_ = device.allocate<uint>(arrays.distances.size());

  std::map<std::tuple<MeshKey, ShapeRole, bool>, uint> bakeIndices;
  std::map<uint, MeshSource> sources;
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    const Shape& shape = shapes[index];
    const Solid* solid = scene != nullptr ? &scene->solids[index] : nullptr;
    const ShapeRole role = solid != nullptr ? roleOf(*solid) : ShapeRole::region;
    const bool isGlass = solid != nullptr && solid->material == Material::glass;
    areProps_[index] = solid != nullptr && isProp(*solid);
    PlacedShape& placed = poses_[index];
    if (placed.kind == meshShape && !deforming_[index]) {
      const auto [bake, isNew] = bakeIndices.try_emplace({meshKeyOf(shape), role, isGlass}, bakes_.size());
      placed.mesh = bake->second;
      const MeshSource& source = sources.try_emplace(placed.mesh, shape, cell, role, isGlass).first->second;
      if (isNew) bakes_.push_back(arrays.add(source.mesh, role));
      placed.isThin = source.isThin;
    } else if (placed.kind == boxShape || placed.kind == cylinderShape) {
      placed.isThin = any(lessThan(2.001f * placed.halfSize, vec3(thinnestThickWall)));
    }
    if (areProps_[index]) placed.isThin = 0;
    anchors_.push_back(shape.kind == ShapeKind::mesh ? anchorOf(*shape.mesh, shape.scale / cell)
                                                     : glm::dvec3(0));
    const glm::dmat3 turn = glm::mat3_cast(glm::dquat(glm::radians(toVector(shape.rotation))));
    placed.position = toVector(shape.position) / cell + turn * anchors_.back();
    placed.worldFromShape = turn;
    placed.bounds = worldBounds(placed, bakes_);
    if (solid == nullptr || areProps_[index] || (solid->name.empty() && !isFree(*solid))) continue;
    if (deforming_[index]) {
      deforming_[index]->hasSurfels = true;
      continue;
    }
    Bounds window = domainSeenFrom(placed, boundsOf(scene->domain));
    if (isMoving(*solid))
      window =
          placed.kind == planeShape ? growBounds(window, distance(window.low, window.high)) : everywhere();
    surfels_[index] = placed.kind == meshShape ? surfelsOf(sources.at(placed.mesh).mesh, window)
                                               : surfelsOf(placed, window);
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
  for (uint index = 0; index < poses_.size(); ++index)
    deform(index, scene != nullptr ? -scene->time.preroll : 0);
}

Shapes ShapeSet::view() const {
  return {placed_,     bounds_,           meshes_,        distances_,
          nodes_,      parents_,          triangles_,     shading_,
          velocities_, nearestTriangles_, restTriangles_, static_cast<uint>(poses_.size())};
}

Bounds ShapeSet::localBounds(uint index) const {
  PlacedShape unmoved = poses_.at(index);
  unmoved.position = vec3(0);
  unmoved.worldFromShape = mat3(1);
  return worldBounds(unmoved, bakes_);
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
    if (deforming_[index]) setVertices(index, other.deforming_[index]->vertices);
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
