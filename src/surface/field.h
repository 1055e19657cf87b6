// The liquid's surface: the zero set of a sparse trilinear field that is negative inside.
//
// The field has two nodes to a solver cell. It is stored in bricks of 8³ field cells, each with all of
// its 9³ nodes, so a cell never needs a second brick. A brick is an octant of a tile; where there is no tile
// there is air. It is not a distance.
#ifndef MENISCUS_SURFACE_FIELD_H
#define MENISCUS_SURFACE_FIELD_H

#include "grid/grid.h"
#include "kernel/ray_code.h"

BEGIN_KERNELS

const float nodesPerCell = 2.0f;
const int brickSide = 8;
const uint brickCells = 512u;
const int cellsPerBrick = 4;  ///< Solver cells along its side.
const int brickNodeSide = 9;
const uint brickNodes = 729u;
const uint maskWords = 16u;

/// The value throughout a brick that has no nodes is this or its negative.
const float plainValue = 1.0f;

struct Field {
  Uints slots;    ///< Of the bricks that have nodes; see IndexSet.
  Uints isFull;   ///< By brick, for those without nodes: 1 in the liquid, 0 in air.
  Floats nodes;   ///< By slot.
  Uints masks;    ///< By slot: a bit for each cell that the surface crosses.
  Uints crossed;  ///< By brick: the packed bounds of those cells, or 0 for none.
  TileMap map;
  ivec3 low;  ///< The domain's bricks, with `high` left out.
  ivec3 high;
  ivec3 storedLow;  ///< The box around those of them that are stored.
  ivec3 storedHigh;
  uint brickCount;  ///< With the eight of slot 0.
  uint unused;
};

/// Its number, by which the field's arrays are indexed.
inline uint brickAt(IN(Field) field, ivec3 place) {
  return 8u * slotOfTile(field.map, (place + 1) >> 1) + numberInBox(ivec3(2), (place + 1) & 1);
}

inline ivec3 placeOfBrick(IN(Field) field, uint brick) {
  return (field.map.corners.at[brick / 8u] >> 2) + cornerOfCube(int(brick % 8u));
}

/// The others are air, and never read.
inline bool isBrickInDomain(IN(Field) field, uint brick) {
  return brick >= 8u && isInBox(field.high - field.low, placeOfBrick(field, brick) - field.low);
}

inline uint cellInBrick(ivec3 cell) { return numberInBox(ivec3(brickSide), cell & 7); }

END_KERNELS
BEGIN_RAY_CODE

/// Cells of one brick, with `high` left out.
struct CellBox {
  ivec3 low;
  ivec3 high;
};

inline uint packBox(IN(CellBox) box) {
  return uint(box.low.x | box.low.y << 4 | box.low.z << 8 | box.high.x << 12 | box.high.y << 16 |
              box.high.z << 20);
}

inline CellBox unpackBox(uint bits) {
  CellBox box = {ivec3(int(bits)) >> ivec3(0, 4, 8) & 15, ivec3(int(bits)) >> ivec3(12, 16, 20) & 15};
  return box;
}

/// A field cell's corners, numbered as by cornerOfCube.
struct Corners {
  vec4 front;
  vec4 back;
};

inline Corners cornersOf(IN(Field) field, uint slot, ivec3 cellInItsBrick) {
  uint node = slot * brickNodes + numberInBox(ivec3(brickNodeSide), cellInItsBrick);
  Corners corners = {pairsAt(field.nodes, node, node + 9u), pairsAt(field.nodes, node + 81u, node + 90u)};
  return corners;
}

inline float interpolate(IN(Corners) corners, vec3 within) {
  vec4 layer = mix(corners.front, corners.back, within.z);
  return mix(mix(layer.x, layer.y, within.x), mix(layer.z, layer.w, within.x), within.y);
}

inline vec3 gradientOf(IN(Corners) corners, vec3 within) {
  vec4 layer = mix(corners.front, corners.back, within.z);
  vec4 across = corners.back - corners.front;
  return vec3(mix(layer.y - layer.x, layer.w - layer.z, within.y),
              mix(layer.z - layer.x, layer.w - layer.y, within.x),
              mix(mix(across.x, across.y, within.x), mix(across.z, across.w, within.x), within.y));
}

/// `point` is in solver cells. Beyond the bricks the field repeats its outermost nodes.
inline float fieldAt(IN(Field) field, vec3 point) {
  ivec3 end = ivec3(field.high) * brickSide;
  vec3 inNodes = clamp(point * nodesPerCell, vec3(ivec3(field.low) * brickSide), vec3(end));
  ivec3 cell = min(ivec3(floor(inNodes)), end - 1);
  uint brick = brickAt(field, cell >> 3);
  uint slot = field.slots.at[brick];
  if (slot == field.slots.at[brick + 1u]) return field.isFull.at[brick] != 0u ? -plainValue : plainValue;
  return interpolate(cornersOf(field, slot, cell & 7), inNodes - vec3(cell));
}

/// Continuous across cells, unlike the field's own gradient. Points out of the liquid; not unit.
inline vec3 smoothGradient(IN(Field) field, vec3 point) {
  mat3 offsets = mat3(0.5f / nodesPerCell);
  float rises[3];
  for (int axis = 0; axis < 3; ++axis)
    rises[axis] = fieldAt(field, point + offsets[axis]) - fieldAt(field, point - offsets[axis]);
  return vec3(rises[0], rises[1], rises[2]);
}

END_RAY_CODE

#endif
