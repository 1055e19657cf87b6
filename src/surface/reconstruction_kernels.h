// From particles to the field, at two scales.
//
// On a body of liquid the surface is the solver's own level set, smoothed once more: it is flat at rest,
// encloses the right volume, and runs on into walls and solids. That level set cannot see anything thinner
// than a cell, so sheets and spray blend to the distance from the local mean of the particles (Zhu and
// Bridson 2005).
#ifndef MENISCUS_SURFACE_RECONSTRUCTION_KERNELS_H
#define MENISCUS_SURFACE_RECONSTRUCTION_KERNELS_H

#include "liquid/free_surface.h"
#include "liquid/spline.h"
#include "surface/field.h"

BEGIN_KERNELS

struct LiquidView {
  Grid grid;
  Particles particles;
  Bins bins;
  Floats fraction;
  Floats openShare;
  ivec3 cells;
  uint unused;
};

const int cellsPerBrick = 4;

struct ClassifyBricksArgs {
  LiquidView liquid;
  Field field;
  Uints marks;
};

inline void classifyBricks(IN(ClassifyBricksArgs) args, uint brick) {
  ivec3 first = cellOfBox(args.field.bricks, brick) * cellsPerBrick - 1;
  ivec3 last = min(first + cellsPerBrick + 1, args.liquid.cells);
  bool isNearParticles = false;
  for (int corner = 0; corner < 8; ++corner) {
    ivec3 cell =
        clamp(first - 1 + cornerOfCube(corner) * (cellsPerBrick + 3), ivec3(0), args.liquid.cells - 1);
    uint occupied = brickOf(args.liquid.bins.bricks, cell);
    isNearParticles = isNearParticles || args.liquid.bins.brickSlots.at[occupied + 1u] !=
                                             args.liquid.bins.brickSlots.at[occupied];
  }

  float least = 1.0f;
  float most = 0.0f;
  for (int z = first.z; z <= last.z && isNearParticles; ++z) {
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        uint cell = cellIndex(args.liquid.grid, ivec3(x, y, z));
        float fraction = args.liquid.fraction.at[cell];
        most = max(most, fraction);
        if (args.liquid.openShare.at[cell] > 0.1f) least = min(least, fraction);
      }
    }
  }
  bool isFull = most > 0.0f && least > 0.8f;
  args.field.isFull.at[brick] = isFull ? 1u : 0u;
  args.marks.at[brick] = most > 0.02f && !isFull ? 1u : 0u;
}
KERNEL(classifyBricks, ClassifyBricksArgs, 100)

struct SmoothFraction {
  float value;
  float steepness;
};

/// Weighted by the open share, so that solids neither add liquid nor thin it.
inline SmoothFraction smoothFractionAt(IN(LiquidView) liquid, ivec3 node) {
  // A node is at a cell's centre or on its low face, which needs only two cells.
  ivec3 isCentre = node & 1;
  vec3 weights[3];
  vec3 slopes[3];
  for (int axis = 0; axis < 3; ++axis) {
    weights[axis] = isCentre[axis] != 0 ? vec3(0.125f, 0.75f, 0.125f) : vec3(0.5f, 0.5f, 0.0f);
    slopes[axis] = isCentre[axis] != 0 ? vec3(-0.5f, 0.0f, 0.5f) : vec3(-1.0f, 1.0f, 0.0f);
  }
  uint first = cellIndex(liquid.grid, (node >> 1) - 1);
  vec4 amount = vec4(0.0f);  // The gradient, and then the value.
  vec4 space = vec4(0.0f);
  for (int z = 0; z < 2 + isCentre.z; ++z) {
    for (int y = 0; y < 2 + isCentre.y; ++y) {
      uint cell = first + uint(y) * liquid.grid.stride.y + uint(z) * liquid.grid.stride.z;
      vec3 open =
          vec3(liquid.openShare.at[cell], liquid.openShare.at[cell + 1u], liquid.openShare.at[cell + 2u]);
      vec3 held = max(open, leastOpenShare) * vec3(liquid.fraction.at[cell], liquid.fraction.at[cell + 1u],
                                                   liquid.fraction.at[cell + 2u]);
      float weight = weights[1][y] * weights[2][z];
      vec4 line = vec4(weight, slopes[1][y] * weights[2][z], weights[1][y] * slopes[2][z], weight);
      amount += line * vec4(dot(held, slopes[0]), vec3(dot(held, weights[0])));
      space += line * vec4(dot(open, slopes[0]), vec3(dot(open, weights[0])));
    }
  }
  float perSpace = 1.0f / max(space.w, 1e-4f);
  SmoothFraction fraction;
  fraction.value = amount.w * perSpace;
  fraction.steepness = length(vec3(amount) - fraction.value * vec3(space)) * perSpace;
  return fraction;
}

/// With this kernel the mean of a half-space lies 0.246 radii deep, so that is the particles' radius.
const float kernelRadius = 1.4f;
const float particleRadius = 0.246f * kernelRadius;

inline float distanceToParticles(IN(LiquidView) liquid, vec3 point) {
  ivec3 low = ivec3(max(point - kernelRadius, 0.0f));
  ivec3 high = ivec3(point + kernelRadius);
  vec4 sum = vec4(0.0f);
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      // The cells of one line are contiguous within a brick.
      for (int x = low.x; x <= high.x; x = (x | 7) + 1) {
        uint end = particlesIn(liquid.bins, ivec3(min(high.x, x | 7), y, z)).end;
        for (uint particle = particlesIn(liquid.bins, ivec3(x, y, z)).begin; particle < end; ++particle) {
          vec3 offset = positionOf(liquid.particles, particle) - point;
          float closeness = max(1.0f - dot(offset, offset) / (kernelRadius * kernelRadius), 0.0f);
          sum += closeness * closeness * closeness * vec4(offset, 1.0f);
        }
      }
    }
  }
  return sum.w > 1e-9f ? min(length(vec3(sum)) / sum.w - particleRadius, plainValue) : plainValue;
}

struct ReconstructNodesArgs {
  LiquidView liquid;
  Field field;
  Uints detailedBricks;
};

inline void reconstructNodes(IN(ReconstructNodesArgs) args, uint item) {
  ivec3 node = cellOfBox(args.field.bricks, args.detailedBricks.at[item / brickNodes]) * brickSide +
               cellOfBox(ivec3(brickNodeSide), item % brickNodes);
  node = min(node, 2 * args.liquid.cells + 1);
  SmoothFraction fraction = smoothFractionAt(args.liquid, node);
  float value = plainValue;
  if (fraction.value > 0.004f) {  // One particle at the kernel's edge gives more.
    // About 1 on the surface of a deep body, and the peak of the fraction in and around a thin one.
    float nearbyPeak = fraction.value + fraction.steepness;
    float bodyShare = smoothstep(0.3f, 0.75f, nearbyPeak);
    value = -depthAt(fraction.value);
    if (bodyShare < 1.0f)
      value = mix(distanceToParticles(args.liquid, vec3(node) / nodesPerCell), value, bodyShare);
  }
  args.field.nodes.at[item] = value;
}
KERNEL(reconstructNodes, ReconstructNodesArgs, 150)

END_KERNELS

#endif
