#include "geometry/shape_set.h"

#include <glm/gtc/quaternion.hpp>
#include <map>

#include "core/vectors.h"
#include "device/cpu/worker_pool.h"
#include "geometry/domain_bounds.h"
#include "geometry/mesh/shape_mesh.h"
#include "geometry/surfels.h"

namespace meniscus {
namespace {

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
    : device_(&device), cell_(cell) {
  assign(shapes);
}

ShapeSet::ShapeSet(Device& device, const Scene& scene) : device_(&device), cell_(scene.domain.cell) {
  assign(scene, {}, -scene.time.preroll);
}

void ShapeSet::assign(std::span<const Shape> shapes) { assign(shapes, nullptr, {}, 0); }

Origins ShapeSet::assign(const Scene& scene, const Origins& origins, double time) {
  return assign(solidsAtTimeZero(scene), &scene, origins, time);
}

ShapeSet::Form ShapeSet::formOf(const Shape& shape, const Solid* solid) {
  Form form{.mesh = {meshKeyOf(shape), ShapeRole::region, false}};
  if (isDeforming(shape)) form.playback = {shape.animationSpeed, shape.animationLoop};
  if (solid == nullptr) return form;
  form.mesh = {meshKeyOf(shape), roleOf(*solid), solid->material == Material::glass};
  form.isProp = isProp(*solid);
  form.moves = isMoving(*solid);
  form.hasSurfels = !form.isProp && (!solid->name.empty() || isFree(*solid));
  return form;
}

std::vector<ShapeSet::Entry> ShapeSet::describe(std::span<const Shape> shapes, const Scene* scene,
                                                Origins& origins) const {
  std::vector<Entry> entries(shapes.size());
  origins.resize(shapes.size());
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    const Shape& shape = shapes[index];
    Entry& entry = entries[index];
    entry.form = formOf(shape, scene != nullptr ? &scene->solids[index] : nullptr);
    entry.anchor = shape.kind == ShapeKind::mesh ? anchorOf(*shape.mesh, shape.scale / cell_) : glm::dvec3(0);
    if (origins[index] && !entry.form.hasShapeOf(entries_[*origins[index]].form)) origins[index].reset();
    if (origins[index]) {
      entry.deforming = entries_[*origins[index]].deforming;
    } else if (isDeforming(shape)) {
      DeformingMesh mesh(shape, cell_, scene != nullptr ? ShapeRole::solid : ShapeRole::region);
      Buffer<vec3> padding = device_->store(mesh.padding());
      entry.deforming = std::make_shared<Deforming>(Deforming{std::move(mesh), std::move(padding)});
    }
  }
  return entries;
}

void ShapeSet::storeMeshes(std::span<const Shape> shapes, const std::vector<Entry>& entries,
                           MeshStore::Repairs& repairs) {
  const auto deformingOf = [](const std::vector<Entry>& some) {
    std::vector<const DeformingMesh*> meshes;
    for (const Entry& entry : some) {
      if (entry.deforming) meshes.push_back(&entry.deforming->mesh);
    }
    return meshes;
  };
  std::vector<MeshRequest> requests;
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    if (isMeshed(shapes[index]) && !entries[index].deforming)
      requests.push_back(entries[index].form.requestFor(shapes[index]));
  }
  const bool isFirst = meshes_.storedBakes.from(0).at == nullptr;
  if (!isFirst && meshes_.holdsAll(requests) && deformingOf(entries) == deformingOf(entries_)) return;
  meshes_ = MeshStore::make(*device_, cell_, deformingOf(entries), requests, meshes_, repairs);
  for (const Entry& entry : entries) {
    if (entry.deforming) entry.deforming->vertices = entry.deforming->bakedVertices = {};
  }
}

std::vector<Surfel> ShapeSet::makeSurfels(uint index, const Shape& shape, const Bounds& domain,
                                          MeshStore::Repairs& repairs) {
  const PlacedShape& placed = poses_[index];
  const Form& form = entries_[index].form;
  Bounds window = domainSeenFrom(placed, domain);
  if (form.moves)
    window = placed.kind == planeShape ? growBounds(window, distance(window.low, window.high)) : everywhere();
  if (placed.kind != meshShape) return surfelsOf(placed, window);

  std::optional<std::vector<Surfel>>& all = meshes_.rigid.at(form.mesh).allSurfels;
  if (form.moves && all) return *all;
  if (!repairs.contains(form.mesh)) repairs[form.mesh] = form.requestFor(shape).repair(cell_);
  std::vector<Surfel> found = surfelsOf(repairs[form.mesh], window);
  if (form.moves) all = found;
  return found;
}

Origins ShapeSet::assign(std::span<const Shape> shapes, const Scene* scene, Origins origins, double time) {
  const WithWorkerPool with(&device_->workers());
  MeshStore::Repairs repairs;
  std::vector<Entry> earlier = describe(shapes, scene, origins);
  storeMeshes(shapes, earlier, repairs);

  std::swap(earlier, entries_);
  const std::vector<PlacedShape> earlierPoses = std::exchange(poses_, {});
  for (uint index = 0, deforming = 0; index < shapes.size(); ++index) {
    const Shape& shape = shapes[index];
    Entry& entry = entries_[index];
    const std::optional<uint> origin = origins[index];
    PlacedShape& placed = poses_.emplace_back(unplaced(shape, cell_));
    if (entry.deforming) {
      placed.mesh = deforming++;
      placed.deformations = origin ? earlierPoses[*origin].deformations : 0;
      if (entry.form.hasSurfels && !std::exchange(entry.deforming->hasSurfels, true))
        entry.deforming->bakedVertices = {};
    } else if (placed.kind == meshShape) {
      placed.mesh = meshes_.rigid.at(entry.form.mesh).index;
      placed.isThin = meshes_.rigid.at(entry.form.mesh).isThin;
    } else if (placed.kind == boxShape || placed.kind == cylinderShape) {
      placed.isThin = any(lessThan(2.001f * placed.halfSize, vec3(thinnestThickWall)));
    }
    if (entry.form.isProp) placed.isThin = 0;
    const glm::dmat3 turn = glm::mat3_cast(glm::dquat(glm::radians(toVector(shape.rotation))));
    placed.position = toVector(shape.position) / cell_ + turn * entry.anchor;
    placed.worldFromShape = turn;
    placed.bounds = worldBounds(placed, meshes_.bakes);

    if (origin && (entry.deforming || (earlier[*origin].form == entry.form &&
                                       (entry.form.moves || standAlike(placed, earlierPoses[*origin]))))) {
      entry.surfels = std::move(earlier[*origin].surfels);
    } else if (scene != nullptr && entry.form.hasSurfels && !entry.deforming) {
      entry.surfels = makeSurfels(index, shape, boundsOf(scene->domain), repairs);
    }
  }
  placed_ = device_->store(poses_);
  bounds_ = device_->allocate<FourBounds>((poses_.size() + 3) / 4);
  for (uint index = 0; index < poses_.size(); index += 4) uploadBoundsAround(index);
  for (uint index = 0; index < poses_.size(); ++index) deform(index, time);
  return origins;
}

Shapes ShapeSet::view() const {
  return {placed_,
          bounds_,
          meshes_.storedBakes,
          meshes_.distances,
          meshes_.nodes,
          meshes_.parents,
          meshes_.triangles,
          meshes_.shading,
          meshes_.velocities,
          meshes_.nearestTriangles,
          meshes_.restTriangles,
          static_cast<uint>(poses_.size())};
}

Bounds ShapeSet::localBounds(uint index) const {
  PlacedShape unmoved = poses_.at(index);
  unmoved.position = vec3(0);
  unmoved.worldFromShape = mat3(1);
  return worldBounds(unmoved, meshes_.bakes);
}

void ShapeSet::setPose(uint index, glm::dvec3 positionInCells, glm::dmat3 worldFromShape) {
  poses_.at(index).position = positionInCells + worldFromShape * entries_[index].anchor;
  poses_[index].worldFromShape = worldFromShape;
  uploadPose(index);
}

void ShapeSet::copyPoses(const ShapeSet& other) {
  for (uint index = 0; index < poses_.size(); ++index) {
    poses_[index].position = other.poses_.at(index).position;
    poses_[index].worldFromShape = other.poses_[index].worldFromShape;
    if (entries_[index].deforming) setVertices(index, other.entries_[index].deforming->vertices);
    uploadPose(index);
  }
}

void ShapeSet::uploadPose(uint index) {
  PlacedShape& placed = poses_[index];
  placed.bounds = worldBounds(placed, meshes_.bakes);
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
