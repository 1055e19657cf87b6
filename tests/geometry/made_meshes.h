// Meshes with known shapes, and the ways that files spoil them.
#pragma once

#include <memory>

#include "kernel/dialect.h"
#include "meniscus/scene.h"

namespace meniscus::test {

/// Rings from the lower pole up. Fewer than all of them make a bowl, or leave a hole at the top.
inline Mesh globe(float radius, uint rings, uint ringsKept) {
  Mesh mesh;
  const uint around = 2 * rings;
  for (uint ring = 0; ring <= ringsKept; ++ring) {
    const float across = ring % rings == 0 ? 0 : radius * sin(pi * ring / rings);
    for (uint i = 0; i < around; ++i) {
      const float turn = pi * i / rings;
      mesh.vertices.push_back({across * cos(turn), -radius * cos(pi * ring / rings), across * sin(turn)});
      if (ring == ringsKept) continue;
      const uint here = ring * around + i;
      const uint next = ring * around + (i + 1) % around;
      mesh.triangles.push_back({here, here + around, next});
      mesh.triangles.push_back({next, here + around, next + around});
    }
  }
  return mesh;
}

inline Mesh block(vec3 low, vec3 high) {
  Mesh mesh;
  for (uint corner = 0; corner < 8; ++corner) {
    const vec3 point = mix(low, high, vec3(corner & 1, corner >> 1 & 1, corner >> 2));
    mesh.vertices.push_back({point.x, point.y, point.z});
  }
  mesh.triangles = {{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6}, {0, 1, 4}, {1, 5, 4},
                    {2, 6, 3}, {3, 6, 7}, {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};
  return mesh;
}

inline Mesh reversed(Mesh mesh, uint every = 1) {
  for (uint i = 0; i < mesh.triangles.size(); i += every)
    std::swap(mesh.triangles[i][0], mesh.triangles[i][1]);
  return mesh;
}

/// Each triangle gets its own vertices, drawn towards its middle by `shrink` of the way.
inline Mesh unwelded(const Mesh& mesh, float shrink) {
  Mesh soup;
  for (const auto& triangle : mesh.triangles) {
    const uint first = soup.vertices.size();
    soup.triangles.push_back({first, first + 1, first + 2});
    for (const uint corner : triangle) {
      auto& vertex = soup.vertices.emplace_back(mesh.vertices[corner]);
      for (const uint other : triangle) {
        for (int axis = 0; axis < 3; ++axis) {
          vertex[axis] += shrink / 3 * (mesh.vertices[other][axis] - mesh.vertices[corner][axis]);
        }
      }
    }
  }
  return soup;
}

inline Mesh together(Mesh mesh, const Mesh& other) {
  const uint first = mesh.vertices.size();
  mesh.vertices.insert(mesh.vertices.end(), other.vertices.begin(), other.vertices.end());
  for (const auto& [a, b, c] : other.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
  return mesh;
}

inline Shape shapeOf(const Mesh& mesh) {
  return {.kind = ShapeKind::mesh, .mesh = std::make_shared<Mesh>(mesh)};
}

}  // namespace meniscus::test
