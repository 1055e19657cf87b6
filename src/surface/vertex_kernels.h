// Where the vertices of mesh_kernels.h lie, which way they face and how they move.
#ifndef MENISCUS_SURFACE_VERTEX_KERNELS_H
#define MENISCUS_SURFACE_VERTEX_KERNELS_H

#include "surface/mesh_kernels.h"
#include "surface/mesh_vertex.h"

BEGIN_KERNELS

/// From the faces that particles reach.
inline vec3 velocityOfSurface(IN(Grid) grid, Floats velocity, vec3 point) {
  uint cell = cellAround(grid, point);
  vec3 mean;
  UNROLL_ON_CPU for (int axis = 0; axis < 3; ++axis) {
    vec3 place = fract(point) - 0.5f + 0.5f * vec3(axisStep(axis));
    uint first = neighbourOf(grid, cell, ivec3(floor(place)));
    bool isInOneTile = all(lessThan(placeInTile(first), ivec3(tileSide - 1)));
    vec2 sum = vec2(0.0f, 1e-20f);
    UNROLL_ON_CPU for (int row = 0; row < 4; ++row) {
      UNROLL_ON_CPU for (int corner = 2 * row; corner < 2 * row + 2; ++corner) {
        uint other = isInOneTile ? first + numberInBox(ivec3(tileSide), cornerOfCube(corner))
                                 : neighbourOf(grid, first, cornerOfCube(corner));
        float value = velocity.at[faceIndex(grid, axis, other)];
        sum += (value != 0.0f ? cornerWeight(corner, fract(place)) : 0.0f) * vec2(value, 1.0f);
      }
    }
    mean[axis] = sum.x / sum.y;
  }
  return mean;
}

/// One brick, looked up once for the samples around a vertex, most of which lie in it.
struct HomeBrick {
  vec3 corner;  ///< In nodes. It is far away for a brick that has none.
  uint slot;
};

inline HomeBrick homeOf(IN(Field) field, ivec3 node) {
  uint brick = brickAt(field, node >> 3);
  HomeBrick home = {vec3(node & ~7), field.slots.at[brick]};
  if (home.slot == field.slots.at[brick + 1u]) home.corner = vec3(farAway);
  return home;
}

inline float fieldNear(IN(Field) field, IN(HomeBrick) home, vec3 point) {
  vec3 place = point * nodesPerCell - home.corner;
  if (leastOf(place) < 0.0f || mostOf(place) >= float(brickSide)) return fieldAt(field, point);
  ivec3 cell = ivec3(place);
  return interpolate(cornersOf(field, home.slot, cell), place - vec3(cell));
}

/// As `smoothGradient`.
inline vec3 gradientNear(IN(Field) field, IN(HomeBrick) home, vec3 point) {
  mat3 offsets = mat3(0.5f / nodesPerCell);
  vec3 rises;
  UNROLL_ON_CPU for (int axis = 0; axis < 3; ++axis) rises[axis] =
      fieldNear(field, home, point + offsets[axis]) - fieldNear(field, home, point - offsets[axis]);
  return rises;
}

inline MeshVertex vertexBetween(IN(MeshNodes) nodes, IN(HomeBrick) home, vec3 wet, vec3 dry) {
  const float leastShare = 2e-3f;  // Keeps the vertices around a node apart.
  float inside = fieldNear(nodes.field, home, wet);
  float outside = fieldNear(nodes.field, home, dry);
  float share = outside >= 0.0f ? inside / (inside - outside) : 1.0f;
  bool isOnSolid = isInSolid(nodes.solids, wet + share * (dry - wet));
  float free = 0.0f;
  for (int halving = 0; isOnSolid && halving < 12; ++halving) {
    float middle = 0.5f * (free + share);
    if (isInSolid(nodes.solids, wet + middle * (dry - wet))) {
      share = middle;
    } else {
      free = middle;
    }
  }
  vec3 point = wet + clamp(share, leastShare, 1.0f - leastShare) * (dry - wet);
  vec3 normal = isOnSolid ? -shapeNormal(nodes.solids, nearestShape(nodes.solids, point).index, point)
                          : gradientNear(nodes.field, home, point);
  // Within a thin sheet the smooth gradient vanishes.
  MeshVertex vertex = {point, normalize(length(normal) > 1e-6f ? normal : dry - wet), vec3(0.0f)};
  return vertex;
}

struct PlaceVerticesArgs {
  MeshNodes nodes;
  Grid grid;
  Floats velocity;  ///< Read if hasVelocity.
  VertexPlans plans;
  Vec3s vertices;
  vec3 zero;
  float scale;
  uint hasVelocity;
};

inline void placeVertices(IN(PlaceVerticesArgs) args, uint item) {
  IN(MeshNodes) nodes = args.nodes;
  VertexPlan plan = args.plans.at[item];
  if (plan.kind == amidLoop) return;
  MeshVertex vertex = {pointOfNode(nodes, plan.node), vec3(0.0f), vec3(0.0f)};
  if (plan.kind == onWall) {
    vertex.normal = directionOrUp(vec3(equal(plan.node, nodes.last)) - vec3(equal(plan.node, nodes.first)));
  } else {
    vec3 upper = pointOfNode(nodes, plan.node + axisStep(int(plan.kind % upperIsWet)));
    bool isUpperWet = plan.kind >= upperIsWet;
    vertex = vertexBetween(nodes, homeOf(nodes.field, plan.node), isUpperWet ? upper : vertex.position,
                           isUpperWet ? vertex.position : upper);
  }
  if (args.hasVelocity != 0u)
    vertex.velocity = args.scale * velocityOfSurface(args.grid, args.velocity, vertex.position);
  vertex.position = args.zero + args.scale * vertex.position;
  storeVertex(args.vertices, item, vertex);
}
KERNEL(placeVertices, PlaceVerticesArgs, 150)

struct CentreLoopsArgs {
  VertexPlans plans;
  Ivec3s triangles;
  Vec3s vertices;
};

inline void centreLoops(IN(CentreLoopsArgs) args, uint item) {
  VertexPlan plan = args.plans.at[item];
  if (plan.kind != amidLoop) return;
  // From one of them, so that a loop on a wall has its centre exactly there.
  vec3 first = loadVertex(args.vertices, args.triangles.at[plan.node.x].y).position;
  MeshVertex sum = {vec3(0.0f), vec3(0.0f), vec3(0.0f)};
  for (int i = 0; i < plan.node.y; ++i) {
    MeshVertex corner = loadVertex(args.vertices, args.triangles.at[plan.node.x + i].y);
    sum.position += corner.position - first;
    sum.normal += corner.normal;
    sum.velocity += corner.velocity;
  }
  MeshVertex mean = {first + sum.position / float(plan.node.y), directionOrUp(sum.normal),
                     sum.velocity / float(plan.node.y)};
  storeVertex(args.vertices, item, mean);
}
KERNEL(centreLoops, CentreLoopsArgs, 2)

END_KERNELS

#endif
