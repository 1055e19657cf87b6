// What follows from a field's nodes: where rays can meet the surface, and the volume within it.
#ifndef MENISCUS_SURFACE_FIELD_KERNELS_H
#define MENISCUS_SURFACE_FIELD_KERNELS_H

#include "liquid/boundary/collider_rays.h"
#include "liquid/boundary/container.h"
#include "surface/field.h"

BEGIN_KERNELS

struct CornerRange {
  float least;
  float most;
};

inline CornerRange rangeOf(IN(Corners) corners) {
  vec4 low = min(corners.front, corners.back);
  vec4 high = max(corners.front, corners.back);
  CornerRange range = {min(min(low.x, low.y), min(low.z, low.w)),
                       max(max(high.x, high.y), max(high.z, high.w))};
  return range;
}

struct MaskCrossedCellsArgs {
  Field field;
};

/// Bit x: whether node x of the nine from `first` is in the liquid.
inline uint wetNodesOfLine(Floats nodes, uint first) {
  uint wet = nodes.at[first + 8u] < 0.0f ? 256u : 0u;
  UNROLL for (uint x = 0u; x < 8u; x += 4u) wet |=
      bitsOf(lessThan(pairsAt(nodes, first + x, first + x + 2u), vec4(0.0f))) << x;
  return wet;
}

/// A word is four rows of cells, which lie between five lines of nodes on each of two layers.
inline void maskCrossedCells(IN(MaskCrossedCellsArgs) args, uint word) {
  uint first = word / maskWords * brickNodes +
               numberInBox(ivec3(brickNodeSide), cellOfBox(ivec3(brickSide), word % maskWords * 32u));
  uint mask = 0u;
  uvec2 before = uvec2(0u);
  for (uint line = 0u; line < 5u; ++line) {
    uint front = wetNodesOfLine(args.field.nodes, first + 9u * line);
    uint back = wetNodesOfLine(args.field.nodes, first + 9u * line + 81u);
    uint some = front | back | before.x;
    uint every = front & back & before.y;
    if (line > 0u) mask |= ((some | some >> 1u) & ~(every & every >> 1u) & 255u) << 8u * (line - 1u);
    before = uvec2(front | back, front & back);
  }
  args.field.masks.at[word] = mask;
}
KERNEL(maskCrossedCells, MaskCrossedCellsArgs, 60)

struct BoundCrossedCellsArgs {
  Field field;
};

inline void boundCrossedCells(IN(BoundCrossedCellsArgs) args, uint brick) {
  uint slot = args.field.slots.at[brick];
  uint words = slot == args.field.slots.at[brick + 1u] ? 0u : maskWords;
  CellBox box = {ivec3(brickSide), ivec3(0)};
  for (uint word = 0u; word < words; ++word) {
    for (uint mask = args.field.masks.at[slot * maskWords + word]; mask != 0u; mask &= mask - 1u) {
      ivec3 cell = cellOfBox(ivec3(brickSide), word * 32u + uint(findLSB(mask)));
      box.low = min(box.low, cell);
      box.high = max(box.high, cell + 1);
    }
  }
  args.field.crossed.at[brick] = box.high.x == 0 ? 0u : packBox(box);
}
KERNEL(boundCrossedCells, BoundCrossedCellsArgs, 50)

/// The share of a field cell that is liquid: exact along nine lines in the direction of steepest change.
inline float liquidShare(IN(Corners) corners) {
  CornerRange range = rangeOf(corners);
  if (range.least >= 0.0f) return 0.0f;
  if (range.most <= 0.0f) return 1.0f;
  vec3 steepness = abs(gradientOf(corners, vec3(0.5f)));
  int axis = steepness.y >= max(steepness.x, steepness.z) ? 1 : steepness.x >= steepness.z ? 0 : 2;
  float share = 0.0f;
  UNROLL for (int line = 0; line < 9; ++line) {
    ivec2 place = ivec2(line % 3, line / 3);
    vec3 point = vec3(0.0f);
    point[(axis + 1) % 3] = (float(place.x) + 0.5f) / 3.0f;
    point[(axis + 2) % 3] = (float(place.y) + 0.5f) / 3.0f;
    float start = interpolate(corners, point);
    point[axis] = 1.0f;
    float end = interpolate(corners, point);
    share += clamp(-min(start, end) / max(abs(end - start), 1e-20f), 0.0f, 1.0f);
  }
  return share / 9.0f;
}

/// The share of a field cell that lies beyond a plane, which is `gap` solver cells behind its centre.
inline float shareBeyond(float gap) { return clamp(0.5f + gap * nodesPerCell, 0.0f, 1.0f); }

/// Liquid runs on to the middle of a thin wall, from whichever side is wet; see thin_wall_kernels.h.
inline float shareOutsideThinWalls(IN(Field) field, IN(ColliderSet) colliders, ColliderList walls,
                                   vec3 centre, float share) {
  const float reach = 0.5f / nodesPerCell;
  ColliderHit wall = nearestThinWall(colliders, walls, centre, reach);
  if (wall.distance >= reach) return share;
  float thickness = wallThickness(colliders, wall, centre, 1.0f);
  if (thickness >= 1.0f) return share * shareBeyond(wall.distance);
  for (int side = 0; side < 2; ++side) {
    float front = wall.distance + 0.5f * thickness * float(side);
    float toSide = side == 0 ? reach - wall.distance : -(wall.distance + thickness + reach);
    if (fieldAt(field, centre + toSide * wall.normal) < 0.0f)
      share -= shareBeyond(front + 0.5f * thickness) - shareBeyond(front);
  }
  return share;
}

struct MeasureBrickVolumeArgs {
  Field field;
  Container container;
  Floats volumes;  ///< In solver cells.
};

inline void measureBrickVolume(IN(MeasureBrickVolumeArgs) args, uint brick) {
  uint slot = args.field.slots.at[brick];
  bool hasNodes = slot != args.field.slots.at[brick + 1u];
  args.volumes.at[brick] = 0.0f;
  if (!hasNodes && args.field.isFull.at[brick] == 0u) return;

  ivec3 first = placeOfBrick(args.field, brick) * brickSide;
  vec3 middle = (vec3(first) + 0.5f * float(brickSide)) / nodesPerCell;
  IN(ColliderSet) colliders = args.container.colliders;
  ColliderList near = collidersNear(colliders, middle, allColliders);
  ColliderList thick =
      narrowedTo(colliders, ofKinds(near, thickColliders), middle, float(brickSide) / nodesPerCell);
  ColliderList thin =
      narrowedTo(colliders, ofKinds(near, thinColliders), middle, float(brickSide) / nodesPerCell);
  float volume = 0.0f;
  for (uint number = 0u; number < brickCells; ++number) {
    ivec3 cell = cellOfBox(ivec3(brickSide), number);
    float share = hasNodes ? liquidShare(cornersOf(args.field, slot, cell)) : 1.0f;
    vec3 centre = cellCentre(first + cell) / nodesPerCell;
    if (thin.first < thin.end) share = shareOutsideThinWalls(args.field, colliders, thin, centre, share);
    if (share == 0.0f) continue;
    vec3 withinWalls = clamp(args.container.domain.high * nodesPerCell - vec3(first + cell), 0.0f, 1.0f);
    if (thick.first < thick.end) share *= shareBeyond(nearestInList(colliders, thick, centre).distance);
    volume += share * withinWalls.x * withinWalls.y * withinWalls.z;
  }
  args.volumes.at[brick] = volume / (nodesPerCell * nodesPerCell * nodesPerCell);
}
KERNEL(measureBrickVolume, MeasureBrickVolumeArgs, 2000)

END_KERNELS

#endif
