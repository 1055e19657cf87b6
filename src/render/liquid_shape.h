// The normal and curvature with which the liquid bends light. Lengths are in solver cells.
#ifndef MENISCUS_RENDER_LIQUID_SHAPE_H
#define MENISCUS_RENDER_LIQUID_SHAPE_H

#include "geometry/shape_data.h"
#include "kernel/out_of_line.h"
#include "surface/field.h"

BEGIN_KERNELS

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

inline float nodeAt(IN(Field) field, ivec3 node) {
  ivec3 cell = clamp(node, ivec3(0), field.bricks * brickSide - 1);
  uint brick = brickOf(field.bricks, cell);
  uint slot = field.slots.at[brick];
  if (slot == field.slots.at[brick + 1u]) return field.isFull.at[brick] != 0u ? -plainValue : plainValue;
  ivec3 inBrick = (cell & 7) + clamp(node - cell, 0, 1);
  return field.nodes.at[slot * brickNodes + numberInBox(ivec3(brickNodeSide), inBrick)];
}

/// Columns: a quadratic B-spline's three weights, and their first and second derivatives.
inline mat3 splineWeights(float within) {
  float rest = 1.0f - within;
  return mat3(vec3(0.5f * rest * rest, 0.5f + within * rest, 0.5f * within * within),
              vec3(-rest, rest - within, within), vec3(1.0f, -2.0f, 1.0f));
}

/// Of the quadratic B-spline over the field's nodes, whose normal has no steps between cells.
OUT_OF_LINE LocalShape smoothShape(IN(Field) field, vec3 point) {
  vec3 shifted = max(point * nodesPerCell, 0.0f) + 0.5f;
  ivec3 first = ivec3(shifted) - 1;
  vec3 within = shifted - vec3(first + 1);
  mat3 alongX = splineWeights(within.x);
  mat3 alongY = splineWeights(within.y);
  mat3 alongZ = splineWeights(within.z);

  // Two points in three have all 27 nodes in one brick.
  uint firstNode = ~0u;
  if (isInBox(field.bricks * brickSide, first) && all(lessThan(first & 7, ivec3(7)))) {
    uint brick = brickOf(field.bricks, first);
    uint slot = field.slots.at[brick];
    if (slot != field.slots.at[brick + 1u])
      firstNode = slot * brickNodes + numberInBox(ivec3(brickNodeSide), first & 7);
  }

  vec3 gradient = vec3(0.0f);
  vec3 straight = vec3(0.0f);  // xx, yy, zz
  vec3 mixed = vec3(0.0f);     // yz, xz, xy
  for (int z = 0; z < 3; ++z) {
    mat3 layer;
    UNROLL for (int y = 0; y < 3; ++y) {
      uint node = firstNode + uint(brickNodeSide * (y + brickNodeSide * z));
      if (firstNode != ~0u) {
        layer[y] = vec3(field.nodes.at[node], field.nodes.at[node + 1u], field.nodes.at[node + 2u]);
      } else {
        for (int x = 0; x < 3; ++x) layer[y][x] = nodeAt(field, first + ivec3(x, y, z));
      }
    }
    // Column j, row i: the j-th derivative along y of the i-th along x.
    mat3 slopes = transpose(alongX) * layer * alongY;
    vec3 weight = vec3(alongZ[0][z], alongZ[1][z], alongZ[2][z]);
    gradient += vec3(weight.x * slopes[0][1], weight.x * slopes[1][0], weight.y * slopes[0][0]);
    straight += vec3(weight.x * slopes[0][2], weight.x * slopes[2][0], weight.z * slopes[0][0]);
    mixed += vec3(weight.y * slopes[1][0], weight.y * slopes[0][1], weight.x * slopes[1][1]);
  }
  return shapeOfLevelSet(gradient, nodesPerCell * mat3(straight.x, mixed.z, mixed.y, mixed.z, straight.y,
                                                       mixed.x, mixed.y, mixed.x, straight.z));
}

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

OUT_OF_LINE LocalShape rippled(IN(LocalShape) shape, IN(Ripples) ripples, vec3 point) {
  if (ripples.count == 0u || shape.normal.y <= 0.0f) return shape;
  vec2 slope = vec2(0.0f);
  vec3 bend = vec3(0.0f);  // xx, xz, zz
  for (uint index = 0u; index < ripples.count; ++index) {
    IN(RippleGroup) group = ripples.groups.at[index];
    vec4 turns = group.alongX * point.x + group.alongZ * point.z + group.phase;
    // Adding 1.5 · 2²³ rounds to whole turns; then polynomials for the half angle, good to 0.2 %.
    PRECISE vec4 whole = (turns + 12582912.0f) - 12582912.0f;
    vec4 part = turns - whole;
    vec4 squared = part * part;
    vec4 halfSine = part * (pi + squared * (2.278f * squared - 5.136f));
    vec4 halfCosine = (1.0f - 4.0f * squared) * (1.0f - 0.9f * squared);
    vec4 rising = group.height * (1.0f - 2.0f * halfSine * halfSine);
    vec4 raised = group.height * (2.0f * halfSine * halfCosine);
    slope += vec2(dot(rising, group.alongX), dot(rising, group.alongZ));
    bend += vec3(dot(raised, group.alongX * group.alongX), dot(raised, group.alongX * group.alongZ),
                 dot(raised, group.alongZ * group.alongZ));
  }
  float scale = 2.0f * pi * shape.normal.y * shape.normal.y;
  bend *= 2.0f * pi * scale;
  return shapeOfLevelSet(
      shape.normal - scale * vec3(slope.x, 0.0f, slope.y),
      shape.curvature + mat3(bend.x, 0.0f, bend.y, 0.0f, 0.0f, 0.0f, bend.y, 0.0f, bend.z));
}

END_KERNELS

#endif
