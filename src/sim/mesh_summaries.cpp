#include "sim/mesh_summaries.h"

#include <fmt/core.h>

#include <glm/gtc/quaternion.hpp>

#include "core/vectors.h"
#include "geometry/mesh/mesh_playback.h"
#include "geometry/mesh/shape_mesh.h"
#include "sim/compiled_scene.h"

namespace meniscus {
namespace {

std::string describe(const Shape& shape, const RepairedMesh& mesh) {
  if (shape.thickness) return fmt::format("a shell {} m thick", *shape.thickness);
  const std::size_t inSheets = std::ranges::count(mesh.faces, true, &Face::inSheet);
  std::string text = inSheets == 0                   ? "a solid"
                     : inSheets == mesh.faces.size() ? "a shell"
                                                     : "solids and shells";
  if (mesh.hasMouth) text += " with a mouth";
  if (mesh.holesClosed > 0)
    text += fmt::format(" ({} hole{} closed)", mesh.holesClosed, mesh.holesClosed > 1 ? "s" : "");
  if (const std::size_t poses = shape.mesh->laterPoses.size(); poses > 0 && shape.animationSpeed > 0)
    text += fmt::format(" that deforms for {:.3g} s and then {}",
                        double(poses) * shape.mesh->interval / shape.animationSpeed,
                        MeshPlayback(shape).loops() ? "repeats" : "holds");
  if (mesh.wasTwoSided) text += " (two-sided faces counted once)";
  return text;
}

MeshSummary summaryOf(std::string key, const Shape& shape, double cell, ShapeRole role) {
  const RepairedMesh mesh = meshOf(shape, cell, role);
  const glm::dquat turn(glm::radians(toVector(shape.rotation)));
  glm::dvec3 lower(farAway);
  glm::dvec3 upper(-farAway);
  for (const Face& face : mesh.faces) {
    for (const uint corner : face.corners) {
      const glm::dvec3 point =
          toVector(shape.position) + turn * (mesh.anchor + glm::dvec3(mesh.vertices[corner])) * cell;
      lower = min(lower, point);
      upper = max(upper, point);
    }
  }
  return {std::move(key), describe(shape, mesh), toPublic(lower), toPublic(upper)};
}

}  // namespace

std::vector<MeshSummary> summariseMeshes(const Scene& scene) {
  std::vector<MeshSummary> summaries;
  const auto add = [&](const char* table, const std::vector<Shape>& shapes, ShapeRole role) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      if (shapes[i].kind != ShapeKind::mesh || !shapes[i].mesh) continue;
      summaries.push_back(summaryOf(fmt::format("{}[{}]", table, i), shapes[i], scene.domain.cell, role));
    }
  };
  add("fill", shapesOf(scene.fills), ShapeRole::region);
  add("solid", solidsAtTimeZero(scene), ShapeRole::solid);
  add("drain", shapesOf(scene.drains), ShapeRole::region);
  add("force", shapesOf(scene.forces), ShapeRole::region);
  add("probe", shapesOf(scene.probes), ShapeRole::region);
  return summaries;
}

}  // namespace meniscus
