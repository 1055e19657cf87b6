#include "scene/shape_checks.h"

#include <algorithm>
#include <cmath>

#include "scene/scene_limits.h"

namespace meniscus {
namespace {

void checkMesh(const std::string& key, const Mesh* mesh) {
  if (mesh == nullptr || mesh->triangles.empty()) throw SceneError(key, "must be a mesh with triangles");
  if (mesh->triangles.size() > limits::triangles) {
    throw SceneError(key, fmt::format("{} triangles is over the limit of {}; simplify the mesh",
                                      mesh->triangles.size(), limits::triangles));
  }
  const auto checkPose = [&](const Vertices& pose) {
    if (pose.size() != mesh->vertices.size())
      throw SceneError(key, "its poses differ in their number of vertices");
    for (const auto& [x, y, z] : pose) {
      if (!std::isfinite(x + y + z + mesh->origin.x + mesh->origin.y + mesh->origin.z))
        throw SceneError(key, "a vertex is NaN or infinite; repair the mesh");
    }
  };
  checkPose(mesh->vertices);
  std::ranges::for_each(mesh->laterPoses, checkPose);
  if (!(mesh->interval > 0)) throw SceneError(key, "the interval between its poses must be above 0");
  for (const auto& [a, b, c] : mesh->triangles) {
    if (std::max({a, b, c}) >= mesh->vertices.size()) {
      throw SceneError(key, "a triangle names a vertex that does not exist; repair the mesh");
    }
  }
}

}  // namespace

void checkShape(const std::string& table, const Shape& shape) {
  checkPosition(table + ".position", shape.position);
  checkFinite(table + ".rotation", shape.rotation);
  switch (shape.kind) {
    case ShapeKind::box:
      checkPositive(table + ".size", shape.size);
      break;
    case ShapeKind::cylinder:
    case ShapeKind::capsule:
    case ShapeKind::prism:
      checkPositive(table + ".height", shape.height);
      [[fallthrough]];
    case ShapeKind::sphere:
      checkPositive(table + ".radius", shape.radius);
      break;
    case ShapeKind::plane:
      break;
    case ShapeKind::mesh:
      checkPositive(table + ".scale", shape.scale);
      checkRange(table + ".animation_speed", shape.animationSpeed, 0, limits::largestNumber);
      checkMesh(table + ".file", shape.mesh.get());
      if (shape.thickness) checkPositive(table + ".thickness", *shape.thickness);
      if (shape.thickness && shape.inside == Inside::solid)
        throw SceneError(table + ".thickness", R"(only a shell has one; remove it, or inside = "solid")");
      break;
  }
  // Also those that its kind does not use, since shapes are compared by them all.
  checkFinite(table + ".size", shape.size);
  checkFinite(table + ".radius", shape.radius);
  checkFinite(table + ".height", shape.height);
  checkFinite(table + ".scale", shape.scale);
  if (!shape.wall) return;
  checkPositive(table + ".wall", *shape.wall);
  const double thickest = shape.kind == ShapeKind::cylinder ? std::min(shape.radius, shape.height)
                          : shape.kind == ShapeKind::box
                              ? std::min({shape.size.x / 2, shape.size.y, shape.size.z / 2})
                              : 0;
  if (*shape.wall >= thickest)
    throw SceneError(table + ".wall",
                     "must be less than the height and half the width of a cylinder or a box");
}

void checkTurn(const std::string& key, const Keyframe& keyframe) {
  if (keyframe.rotation) checkFinite(key + ".rotation", *keyframe.rotation);
}

}  // namespace meniscus
