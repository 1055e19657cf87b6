// How shapes lie on a device. Lengths are in cells.
#ifndef MENISCUS_GEOMETRY_SHAPE_DATA_H
#define MENISCUS_GEOMETRY_SHAPE_DATA_H

#include "geometry/bounds.h"

BEGIN_KERNELS

const uint boxShape = 0u;
const uint sphereShape = 1u;
const uint cylinderShape = 2u;
const uint capsuleShape = 3u;
const uint planeShape = 4u;
const uint meshShape = 5u;

/// A particle's stencil reaches this far, so across a thinner wall it could read the liquid on the other
/// side.
const float thinnestThickWall = 1.5f;

struct PlacedShape {
  Bounds bounds;  ///< In the world.
  uint kind;
  uint mesh;      ///< Its place in `Shapes::meshes`.
  vec3 halfSize;  ///< Of a box; round shapes keep their radius in x and half their height in y.
  uint isThin;    ///< It has a part under `thinnestThickWall`.
  vec3 position;
  mat3 worldFromShape;
  uint deformations;  ///< 0 for a rigid shape. For another, it changes whenever its SDF does.
};

/// Signed distances at the nodes of a grid, x fastest.
struct SdfGrid {
  vec3 origin;
  float spacing;
  ivec3 nodes;
};

/// What the instances of a mesh share, in the mesh's own frame.
struct BakedMesh {
  Bounds bounds;
  SdfGrid grid;
  uint firstDistance;
  uint firstNode;
  uint firstTriangle;
};

/// A leaf holds `count` triangles from `first`. With no count, `first` and the next node are its children.
struct BvhNode {
  Bounds bounds;
  uint first;
  uint count;
};
const int deepestBvh = 40;

/// Anticlockwise as seen from outside.
struct Triangle {
  vec3 a;
  vec3 b;
  vec3 c;
};

struct TriangleShading {
  vec3 normals[3];
  uint twoSided;  ///< Part of a sheet, which has its outside on both sides.
};

/// A small flat piece of a shape's surface, in the shape's frame.
struct Surfel {
  vec3 centre;
  vec3 area;  ///< Along the outward normal.
};

BUFFER(Surfels, Surfel)
BUFFER(PlacedShapes, PlacedShape)
BUFFER(BoundsInFours, FourBounds)
BUFFER(BakedMeshes, BakedMesh)
BUFFER(BvhNodes, BvhNode)
BUFFER(Triangles, Triangle)
BUFFER(TriangleShadings, TriangleShading)

/// A view of a ShapeSet, to embed in a kernel's arguments.
struct Shapes {
  PlacedShapes placed;
  BoundsInFours bounds;  ///< Those of `placed` again, for rays.
  BakedMeshes meshes;
  Floats distances;
  BvhNodes nodes;
  Uints parents;  ///< Of the nodes.
  Triangles triangles;
  TriangleShadings shading;
  Triangles velocities;     ///< Of the corners of deforming meshes, which come first in all these arrays.
  Uints nearestTriangles;   ///< At the nodes of their SDFs.
  Triangles restTriangles;  ///< Theirs at time 0.
  uint count;
  uint padding;
};

END_KERNELS
BEGIN_RAY_CODE

inline vec3 pointInShape(IN(PlacedShape) shape, vec3 point) {
  return (point - shape.position) * shape.worldFromShape;
}

inline vec3 pointInWorld(IN(PlacedShape) shape, vec3 local) {
  return shape.position + shape.worldFromShape * local;
}

/// Points up where the vector is too short to have a direction.
inline vec3 directionOrUp(vec3 vector) {
  float squared = dot(vector, vector);
  return squared > 1e-30f && squared < 1e38f ? vector / sqrt(squared) : vec3(0, 1, 0);
}

/// Orthonormal, with the direction as its z (Duff et al. 2017).
inline mat3 frameAlongRay(vec3 direction) {
  float side = direction.z < 0.0f ? -1.0f : 1.0f;
  float a = -1.0f / (side + direction.z);
  float b = direction.x * direction.y * a;
  return mat3(vec3(1.0f + side * direction.x * direction.x * a, side * b, -side * direction.x),
              vec3(b, side + direction.y * direction.y * a, -direction.y), direction);
}

END_RAY_CODE

#endif
