#ifndef MENISCUS_SURFACE_MESH_VERTEX_H
#define MENISCUS_SURFACE_MESH_VERTEX_H

#include "kernel/dialect.h"

BEGIN_KERNELS

struct MeshVertex {
  vec3 position;
  vec3 normal;
  vec3 velocity;
};

// They are stored as three vectors each. glslc's optimiser would confuse a buffer of them with one of
// Triangles.

inline MeshVertex loadVertex(Vec3s vertices, int vertex) {
  MeshVertex found = {vertices.at[3 * vertex], vertices.at[3 * vertex + 1], vertices.at[3 * vertex + 2]};
  return found;
}

inline void storeVertex(Vec3s vertices, uint vertex, IN(MeshVertex) value) {
  vertices.at[3u * vertex] = value.position;
  vertices.at[3u * vertex + 1u] = value.normal;
  vertices.at[3u * vertex + 2u] = value.velocity;
}

END_KERNELS

#endif
