// What reconstruction reads of the solver.
#ifndef MENISCUS_SURFACE_LIQUID_VIEW_H
#define MENISCUS_SURFACE_LIQUID_VIEW_H

#include "liquid/particles/particles.h"
#include "liquid/thin_walls/visibility.h"
#include "surface/field.h"
#include "surface/spline.h"

BEGIN_KERNELS

struct LiquidView {
  Grid grid;
  Particles particles;
  Bins bins;
  Floats fraction;
  Floats openShare;
  CutFields cut;
  ivec3 low;  ///< The domain's cells, with `high` left out.
  ivec3 high;
};

/// The node that a kernel's item stands for, when it runs over the nodes of `bricks`.
inline ivec3 nodeOfItem(IN(Field) field, Uints bricks, uint item) {
  return placeOfBrick(field, bricks.at[item / brickNodes]) * brickSide +
         cellOfBox(ivec3(brickNodeSide), item % brickNodes);
}

/// Where a node reads the grid: bricks may overhang the walls.
inline vec3 pointOnGrid(IN(LiquidView) liquid, ivec3 node) {
  return vec3(min(node, 2 * liquid.high + 1)) / nodesPerCell;
}

/// To where the grid can be read.
inline vec3 clampToCells(IN(LiquidView) liquid, vec3 point) {
  return clamp(point, vec3(liquid.low - 1), vec3(liquid.high + 1));
}

/// The share of open space below which a point counts as buried in a solid.
const float leastSpace = 1e-4f;

struct SmoothFraction {
  float value;
  vec3 gradient;
};

inline vec3 valuesIn(Floats field, uvec3 cells) {
  return vec3(field.at[cells.x], field.at[cells.y], field.at[cells.z]);
}

/// Weighted by the open share, so that solids neither add liquid nor thin it.
inline SmoothFraction smoothFractionSeen(IN(LiquidView) liquid, IN(Visibility) view, vec3 point) {
  vec3 within = fract(point);
  mat3 weights;
  mat3 slopes;
  for (int axis = 0; axis < 3; ++axis) {
    weights[axis] = smoothingWeights(within[axis]);
    slopes[axis] = smoothingSlopes(within[axis]);
  }
  // A point on a cell's low face, as every other node is, needs only two cells.
  ivec3 cells = 2 + ivec3(greaterThan(within, vec3(0.0f)));
  uint middle = cellAround(liquid.grid, point);
  vec4 amount = vec4(0.0f);  // The gradient, and then the value.
  vec4 space = vec4(0.0f);
  for (int z = 0; z < cells.z; ++z) {
    for (int y = 0; y < cells.y; ++y) {
      uvec3 three;
      UNROLL for (int x = 0; x < 3; ++x) three[x] = neighbourOf(liquid.grid, middle, ivec3(x, y, z) - 1);
      vec3 open = valuesIn(liquid.openShare, three);
      vec3 held = max(open, leastOpenShare) * valuesIn(liquid.fraction, three);
      for (int x = 0; x < 3 && view.hidden.w != 0u; ++x) {
        bool isSeen = isSeenFrom(view, ivec3(floor(point)) + ivec3(x, y, z) - 1);
        open[x] = isSeen ? open[x] : 0.0f;
        held[x] = isSeen ? max(held[x], 0.0f) : 0.0f;
      }
      float weight = weights[1][y] * weights[2][z];
      vec4 line = vec4(weight, slopes[1][y] * weights[2][z], weights[1][y] * slopes[2][z], weight);
      amount += line * vec4(dot(held, slopes[0]), vec3(dot(held, weights[0])));
      space += line * vec4(dot(open, slopes[0]), vec3(dot(open, weights[0])));
    }
  }
  float perSpace = 1.0f / max(space.w, leastSpace);
  SmoothFraction fraction;
  fraction.value = amount.w * perSpace;
  fraction.gradient = (vec3(amount) - fraction.value * vec3(space)) * perSpace;
  return fraction;
}

inline SmoothFraction smoothFractionAt(IN(LiquidView) liquid, vec3 point) {
  return smoothFractionSeen(liquid, visibilityAt(liquid.cut, point), point);
}

END_KERNELS

#endif
