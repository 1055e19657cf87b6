// Box meshes that are made to move.
#pragma once

#include <fmt/format.h>

#include <functional>

#include "core/vectors.h"
#include "geometry/bounds.h"
#include "meniscus/scene.h"

namespace meniscus::test {

inline Mesh boxMesh(vec3 low, vec3 high) {
  Mesh mesh{.triangles = {{0, 2, 1},
                          {1, 2, 3},
                          {4, 5, 6},
                          {5, 7, 6},
                          {0, 1, 4},
                          {1, 5, 4},
                          {2, 6, 3},
                          {3, 6, 7},
                          {0, 4, 2},
                          {2, 4, 6},
                          {1, 3, 5},
                          {3, 7, 5}}};
  for (int corner = 0; corner < 8; ++corner)
    mesh.vertices.push_back(
        {corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z});
  return mesh;
}

inline Mesh joined(Mesh first, const Mesh& second) {
  const auto shift = uint(first.vertices.size());
  for (const auto& [a, b, c] : second.triangles) first.triangles.push_back({a + shift, b + shift, c + shift});
  first.vertices.insert(first.vertices.end(), second.vertices.begin(), second.vertices.end());
  return first;
}

inline Shape animated(const std::function<Mesh(float)>& meshAt, double duration, Vec3 position = {}) {
  Mesh mesh = meshAt(0);
  for (int pose = 1; pose <= std::lround(duration / mesh.interval); ++pose)
    mesh.laterPoses.push_back(meshAt(float(pose * mesh.interval)).vertices);
  return {.kind = ShapeKind::mesh, .position = position, .mesh = std::make_shared<Mesh>(mesh)};
}

inline std::string objOf(const Mesh& mesh) {
  std::string text;
  for (const auto& [x, y, z] : mesh.vertices) text += fmt::format("v {} {} {}\n", x, y, z);
  for (const auto& [a, b, c] : mesh.triangles) text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  return text;
}

}  // namespace meniscus::test
