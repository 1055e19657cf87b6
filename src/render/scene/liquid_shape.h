// The normal and curvature with which the liquid bends light. Lengths are in solver cells.
#ifndef MENISCUS_RENDER_SCENE_LIQUID_SHAPE_H
#define MENISCUS_RENDER_SCENE_LIQUID_SHAPE_H

#include "geometry/shape_data.h"
#include "kernel/out_of_line.h"
#include "surface/field.h"
#include "surface/spline.h"

BEGIN_KERNELS

/// Four sine waves. Wavenumbers and phases are in turns.
struct RippleGroup {
  vec4 alongX;
  vec4 alongZ;
  vec4 phase;
  vec4 height;
};
BUFFER(RippleGroups, RippleGroup)

/// Waves too fine for the solver. They tilt the normal where the surface faces up, and do not move it.
struct Ripples {
  RippleGroups groups;
  uint count;
  uint unused;
};

END_KERNELS
BEGIN_RAY_CODE

struct LocalShape {
  vec3 normal;
  mat3 curvature;  ///< The change of the normal for a step along the surface.
};

inline LocalShape shapeOfLevelSet(vec3 gradient, IN(mat3) hessian) {
  vec3 normal = directionOrUp(gradient);
  LocalShape shape = {normal,
                      (hessian - outerProduct(normal, normal * hessian)) / max(dot(gradient, normal), 1e-9f)};
  return shape;
}

/// Where a node is kept, for a brick that has nodes; otherwise its value.
struct NodePlace {
  bool isKept;
  uint index;
  float plain;
};

inline NodePlace placeOfNode(IN(Field) field, ivec3 node) {
  ivec3 cell = clamp(node, ivec3(field.low) * brickSide, ivec3(field.high) * brickSide - 1);
  uint brick = brickAt(field, cell >> 3);
  uint slot = field.slots.at[brick];
  ivec3 inBrick = (cell & 7) + clamp(node - cell, 0, 1);
  NodePlace place = {slot != field.slots.at[brick + 1u],
                     slot * brickNodes + numberInBox(ivec3(brickNodeSide), inBrick),
                     field.isFull.at[brick] != 0u ? -plainValue : plainValue};
  return place;
}

/// A node and the next two along x.
inline vec3 rowAt(IN(Field) field, ivec3 node) {
  if (node.x >= field.low.x * brickSide && node.x < field.high.x * brickSide && (node.x & 7) < 7) {
    NodePlace place = placeOfNode(field, node);
    return place.isKept ? threeAt(field.nodes, place.index) : vec3(place.plain);
  }
  vec3 row = vec3(0.0f);
  for (int x = 0; x < 3; ++x) {
    NodePlace place = placeOfNode(field, node + ivec3(x, 0, 0));
    row = vec3(row.y, row.z, place.isKept ? field.nodes.at[place.index] : place.plain);
  }
  return row;
}

/// Columns: a quadratic B-spline's three weights, and their first and second derivatives.
inline mat3 splineWeights(float within) {
  return mat3(smoothingWeights(within), smoothingSlopes(within), vec3(1.0f, -2.0f, 1.0f));
}

/// Of the quadratic B-spline over the field's nodes, whose normal has no steps between cells.
OUT_OF_LINE LocalShape smoothShape(IN(Field) field, vec3 point) {
  vec3 shifted = max(point * nodesPerCell, vec3(field.low * brickSide)) + 0.5f;
  ivec3 first = ivec3(floor(shifted)) - 1;
  vec3 within = shifted - vec3(first + 1);
  mat3 alongX = splineWeights(within.x);
  mat3 alongY = splineWeights(within.y);
  mat3 alongZ = splineWeights(within.z);

  // Two points in three have all 27 nodes in one brick.
  uint firstNode = ~0u;
  if (all(equal(first, clamp(first, ivec3(field.low) * brickSide, ivec3(field.high) * brickSide - 1))) &&
      all(lessThan(first & 7, ivec3(7)))) {
    uint brick = brickAt(field, first >> 3);
    uint slot = field.slots.at[brick];
    if (slot != field.slots.at[brick + 1u])
      firstNode = slot * brickNodes + numberInBox(ivec3(brickNodeSide), first & 7);
  }

  // Sums over y and z, of rows along x. Column j of `value` is the j-th derivative along y.
  mat3 value = mat3(0.0f);
  mat3 slope = mat3(0.0f);  // Of those along z.
  vec3 bend = vec3(0.0f);   // Of the first.
  for (int z = 0; z < 3; ++z) {
    mat3 layer;
    if (firstNode != ~0u) {
      uint node = firstNode + uint(brickNodeSide * brickNodeSide * z);
      layer =
          mat3(threeAt(field.nodes, node), threeAt(field.nodes, node + 9u), threeAt(field.nodes, node + 18u));
    } else {
      for (int y = 0; y < 3; ++y) layer[y] = rowAt(field, first + ivec3(0, y, z));
    }
    layer = layer * alongY;
    value += alongZ[0][z] * layer;
    slope += alongZ[1][z] * layer;
    bend += alongZ[2][z] * layer[0];
  }
  mat3 acrossX = transpose(alongX);
  vec3 x = acrossX * value[0];                             // The value, x and xx.
  vec3 y = acrossX * value[1];                             // y and xy.
  vec3 z = acrossX * slope[0];                             // z and xz.
  vec3 rest = alongX[0] * mat3(value[2], slope[1], bend);  // yy, yz and zz.
  return shapeOfLevelSet(vec3(x.y, y.x, z.x),
                         nodesPerCell * mat3(x.z, y.y, z.y, y.y, rest.x, rest.y, z.y, rest.y, rest.z));
}

OUT_OF_LINE LocalShape rippled(IN(LocalShape) shape, IN(Ripples) ripples, vec3 point) {
  if (ripples.count == 0u || shape.normal.y <= 0.0f) return shape;
  vec4 slopes[2] = {vec4(0.0f), vec4(0.0f)};
  vec4 bends[3] = {vec4(0.0f), vec4(0.0f), vec4(0.0f)};  // xx, xz, zz
  for (uint index = 0u; index < ripples.count; ++index) {
    IN(RippleGroup) group = ripples.groups.at[index];
    vec4 alongX = group.alongX;
    vec4 alongZ = group.alongZ;
    vec4 turns = alongX * point.x + alongZ * point.z + group.phase;
    // Adding 1.5 · 2²³ rounds to whole turns; then polynomials for the half angle, good to 0.2 %.
    PRECISE vec4 whole = (turns + 12582912.0f) - 12582912.0f;
    vec4 part = turns - whole;
    vec4 squared = part * part;
    vec4 halfSine = part * (pi + squared * (2.278f * squared - 5.136f));
    vec4 halfCosine = (1.0f - 4.0f * squared) * (1.0f - 0.9f * squared);
    vec4 rising = group.height * (1.0f - 2.0f * halfSine * halfSine);
    vec4 raised = group.height * (2.0f * halfSine * halfCosine);
    slopes[0] += rising * alongX;
    slopes[1] += rising * alongZ;
    bends[0] += raised * alongX * alongX;
    bends[1] += raised * alongX * alongZ;
    bends[2] += raised * alongZ * alongZ;
  }
  vec2 slope = vec2(sumOf(slopes[0]), sumOf(slopes[1]));
  vec3 bend = vec3(sumOf(bends[0]), sumOf(bends[1]), sumOf(bends[2]));
  float scale = 2.0f * pi * shape.normal.y * shape.normal.y;
  bend *= 2.0f * pi * scale;
  return shapeOfLevelSet(
      shape.normal - scale * vec3(slope.x, 0.0f, slope.y),
      shape.curvature + mat3(bend.x, 0.0f, bend.y, 0.0f, 0.0f, 0.0f, bend.y, 0.0f, bend.z));
}

END_RAY_CODE

#endif
