// Bakes a deforming mesh's SDF, which it needs anew in each step. Lengths are in cells.
//
// The sign comes from the winding number along each row of nodes, so limbs that cross are one solid.
// Distances are exact at every fourth node. The spacing is then halved twice: a new node near the surface is
// exact too, and the rest are interpolated. Each node also keeps its nearest triangle, whose velocity it
// stands for.
#ifndef MENISCUS_GEOMETRY_MESH_DEFORMING_SDF_KERNELS_H
#define MENISCUS_GEOMETRY_MESH_DEFORMING_SDF_KERNELS_H

#include "geometry/mesh/bvh_walk.h"
#include "geometry/mesh/mesh_rays.h"
#include "geometry/mesh/nearest_triangle.h"
#include "geometry/mesh/triangle_points.h"

BEGIN_KERNELS

const int coarsestSdfStride = 4;

struct WindSdfRowsArgs {
  Shapes shapes;
  BakedMesh mesh;
};

/// Leaves -1 at the nodes that are inside and 1 at the others; or 0 in a row that slips through a crack.
inline void windSdfRows(IN(WindSdfRowsArgs) args, uint row) {
  IN(Shapes) shapes = args.shapes;
  IN(SdfGrid) grid = args.mesh.grid;
  uint first = args.mesh.firstDistance + row * uint(grid.nodes.x);
  for (int x = 0; x < grid.nodes.x; ++x) shapes.distances.at[first + uint(x)] = 0.0f;
  // A little aside, since round numbers put edges on the row.
  uint layer = row / uint(grid.nodes.y);
  vec3 start = grid.origin +
               grid.spacing * vec3(0.0f, float(row % uint(grid.nodes.y)) + 3.1e-4f, float(layer) + 4.3e-4f);

  float total = 0.0f;
  BvhWalk walk;
  startAtRoot(walk);
  while (true) {
    BvhNode node = shapes.nodes.at[args.mesh.firstNode + walk.node];
    bool isMet = start.y >= node.bounds.low.y && start.y <= node.bounds.high.y &&
                 start.z >= node.bounds.low.z && start.z <= node.bounds.high.z;
    if (isMet && node.count == 0u) {
      descendTo(node.first, true, walk);
      continue;
    }
    for (uint number = 0u; isMet && number < node.count; ++number) {
      uint index = args.mesh.firstTriangle + node.first + number;
      Triangle triangle = shapes.triangles.at[index];
      vec3 a = vec3(triangle.a.y - start.y, triangle.a.z - start.z, triangle.a.x - start.x);
      vec3 b = vec3(triangle.b.y - start.y, triangle.b.z - start.z, triangle.b.x - start.x);
      vec3 c = vec3(triangle.c.y - start.y, triangle.c.z - start.z, triangle.c.x - start.x);
      vec3 sides = vec3(sideOfEdge(b, c), sideOfEdge(c, a), sideOfEdge(a, b));
      if ((mostOf(sides) > 0.0f) == (leastOf(sides) < 0.0f) || shapes.shading.at[index].twoSided != 0u)
        continue;
      float facing = sides.x + sides.y + sides.z;
      float along = dot(sides, vec3(a.z, b.z, c.z)) / facing / grid.spacing;
      shapes.distances.at[first + uint(clamp(ceil(along), 0.0f, float(grid.nodes.x - 1)))] -= sign(facing);
      total += sign(facing);
    }
    if (!backtrack(shapes, args.mesh.firstNode, walk)) break;
  }

  float winding = 0.0f;
  for (int x = 0; x < grid.nodes.x; ++x) {
    winding += shapes.distances.at[first + uint(x)];
    shapes.distances.at[first + uint(x)] = total != 0.0f ? 0.0f : winding != 0.0f ? -1.0f : 1.0f;
  }
}
KERNEL(windSdfRows, WindSdfRowsArgs, 400)

struct RefineSdfArgs {
  Shapes shapes;
  BakedMesh mesh;
  Vec3s padding;  ///< By the mesh's own triangles.
  int stride;     ///< Between the nodes that it sets. Those of twice this stride are set already.
};

inline void storeNearest(IN(RefineSdfArgs) args, uint node, vec3 point, IN(NearestTriangle) nearest) {
  IN(Shapes) shapes = args.shapes;
  float side = shapes.distances.at[node];
  if (side == 0.0f) {
    Triangle triangle = shapes.triangles.at[nearest.index];
    bool isBehind = dot(cross(triangle.b - triangle.a, triangle.c - triangle.a), point - triangle.a) < 0.0f;
    side = isBehind && shapes.shading.at[nearest.index].twoSided == 0u ? -1.0f : 1.0f;
  }
  shapes.distances.at[node] = side * sqrt(nearest.squaredDistance) -
                              dot(args.padding.at[nearest.index - args.mesh.firstTriangle], nearest.weights);
  shapes.nearestTriangles.at[node] = nearest.index;
}

/// Between the up to eight coarser nodes around it, which are `reach` away along each axis.
inline void refineNode(IN(RefineSdfArgs) args, uint node, vec3 point, uvec3 reach) {
  IN(Shapes) shapes = args.shapes;
  uint corners[8];
  float mean = 0.0f;
  for (int corner = 0; corner < 8; ++corner) {
    uvec3 steps = reach * uvec3(2 * cornerOfCube(corner)) - reach;
    corners[corner] = node + steps.x + steps.y + steps.z;
    mean += 0.125f * shapes.distances.at[corners[corner]];
  }
  // A thin limb may pass between them all.
  if (abs(mean) > (args.stride == 1 ? 1.5f : 4.0f) * args.mesh.grid.spacing &&
      mean * shapes.distances.at[node] > 0.0f) {
    shapes.distances.at[node] = mean;
    shapes.nearestTriangles.at[node] = shapes.nearestTriangles.at[corners[0]];
    return;
  }

  NearestTriangle nearest = {farAway, args.mesh.firstTriangle, vec3(1.0f, 0.0f, 0.0f)};
  for (int corner = 0; corner < 8; ++corner) {
    corners[corner] = shapes.nearestTriangles.at[corners[corner]];
    bool isNew = true;
    for (int earlier = 0; earlier < corner; ++earlier) isNew = isNew && corners[earlier] != corners[corner];
    if (isNew) tryTriangle(shapes.triangles, corners[corner], point, nearest);
  }
  // Over the face of a neighbour's triangle, or as far as the neighbours suggest, another is hardly nearer.
  float excess = sqrt(nearest.squaredDistance) - abs(mean);
  if (leastOf(nearest.weights) <= 0.0f && (args.stride > 1 || excess > 0.0f || abs(mean) < 0.3f))
    tryAllTriangles(shapes, args.mesh, point, nearest);
  storeNearest(args, node, point, nearest);
}

/// An item is a row along x.
inline void refineSdf(IN(RefineSdfArgs) args, uint item) {
  IN(SdfGrid) grid = args.mesh.grid;
  uint rows = uint((grid.nodes.y - 1) / args.stride + 1);
  ivec3 place = args.stride * ivec3(0, item % rows, item / rows);
  uvec3 steps = uvec3(1, grid.nodes.x, grid.nodes.x * grid.nodes.y);
  uint guess = args.mesh.firstTriangle;
  for (; place.x < grid.nodes.x; place.x += args.stride) {
    uint node = args.mesh.firstDistance + numberInBox(grid.nodes, place);
    vec3 point = grid.origin + grid.spacing * vec3(place);
    if (args.stride < coarsestSdfStride) {
      if ((place & args.stride) != ivec3(0))
        refineNode(args, node, point, steps * uvec3(place & args.stride));
      continue;
    }
    NearestTriangle nearest = {farAway, guess, vec3(1.0f, 0.0f, 0.0f)};
    tryTriangle(args.shapes.triangles, guess, point, nearest);
    tryAllTriangles(args.shapes, args.mesh, point, nearest);
    storeNearest(args, node, point, nearest);
    guess = nearest.index;
  }
}
KERNEL(refineSdf, RefineSdfArgs, 5000)

END_KERNELS

#endif
