// The irradiance that photons leave on diffuse surfaces. Lengths are in cells.
//
// A receiver is seen along each axis from both sides, and each such view is a sparse lattice. So a surface
// needs no texture coordinates, light stays on its own side of a thin wall, and a lookup costs the same
// however many photons there are. A mesh can overlap itself in a view, so its views are cut into slabs.
// Lattices come in three spacings, which add up; a photon takes the one that suits its footprint. A fourth
// holds all the light again, blurred, for paths that have already scattered.
//
// Nodes lie in tiles, and tiles in an open hash table. Sums are in fixed point, so their order does not
// matter.
#ifndef MENISCUS_RENDER_CAUSTIC_MAP_H
#define MENISCUS_RENDER_CAUSTIC_MAP_H

#include "render/finish.h"

BEGIN_KERNELS

const uint tileWords = 3u * 8u * 8u;
const uint sharpLevels = 3u;
const uint blurredLevel = 3u;

/// Light that has met only things that stand still keeps a longer history.
const uint movingLight = 0u;
const uint stillLight = 1u;

struct CausticMap {
  Uints keys;   ///< By slot: 0 while free. The lowest bit is the tile's history.
  Uints tiles;  ///< By slot: the power at each node, as three signed numbers.
  uint slotMask;
  uint histories;  ///< How many are in use: none without photons.
  float nodesPerLength;
  float unitsPerPower;
};

inline float nodesPerLengthAt(IN(CausticMap) map, uint level) {
  return map.nodesPerLength / float(level == blurredLevel ? 8u : 1u << (2u * level));
}

/// A place on a diffuse surface.
struct Receiver {
  vec3 point;
  vec3 normal;
  uint solid;
  bool isMesh;
};

/// A view takes photons down to the first cosine, and is read down to the second.
const vec2 leastViewCosines = vec2(0.35f, 0.45f);
const float slabsPerNode = 0.125f;

/// Names one lattice.
inline uint sheetOf(IN(Receiver) receiver, int axis, uint level, uint history, int slab) {
  uint view = 2u * uint(axis) + (receiver.normal[axis] < 0.0f ? 1u : 0u);
  return (((uint(slab) * 8191u + receiver.solid) * 6u + view) * 4u + level) * 2u + history;
}

/// The tile last visited, which the next node mostly shares.
struct Cursor {
  uint sheet;
  ivec2 tile;
  uint slot;
};
const uint noSlot = ~0u;

inline Cursor cursorOn(uint sheet) {
  Cursor cursor = {sheet, ivec2(0x7fffffff), noSlot};
  return cursor;
}

inline uint slotOfTile(IN(CausticMap) map, uint sheet, ivec2 tile, bool claims) {
  const uint longestProbe = 32u;
  // Two hashes, so that tiles are confused only if they share a key and a neighbourhood in the table.
  uint key = (uint(tile.x) * 4u + uint(tile.y) * 65564u + (sheet >> 1u) * 2654435768u) | 2u | (sheet & 1u);
  uint first = scramble(uint(tile.x) * 805459861u + uint(tile.y) * 3674653429u + sheet * 2654435761u);
  for (uint probe = 0u; probe < longestProbe; ++probe) {
    uint slot = (first + probe) & map.slotMask;
    uint found = atomicRead(map.keys.at[slot]);
    if (found == 0u && claims) found = atomicCompSwap(map.keys.at[slot], 0u, key);
    if (found == key) return slot;
    if (found == 0u) return claims ? slot : noSlot;
  }
  return noSlot;
}

/// Where a node's first word is, unless the cursor is left on `noSlot`.
inline uint seekNode(IN(CausticMap) map, INOUT(Cursor) cursor, ivec2 node, bool claims) {
  if ((node >> 3) != cursor.tile) {
    cursor.tile = node >> 3;
    cursor.slot = slotOfTile(map, cursor.sheet, cursor.tile, claims);
  }
  return cursor.slot * tileWords + 3u * uint((node.x & 7) + 8 * (node.y & 7));
}

inline vec3 unitsAtNode(IN(CausticMap) map, INOUT(Cursor) cursor, ivec2 node) {
  uint word = seekNode(map, cursor, node, false);
  if (cursor.slot == noSlot) return vec3(0.0f);
  return vec3(ivec3(map.tiles.at[word], map.tiles.at[word + 1u], map.tiles.at[word + 2u]));
}

/// The ground runs further than nodes can be numbered.
inline bool isWithinLattice(IN(CausticMap) map, vec3 point) {
  return all(lessThan(abs(point * map.nodesPerLength), vec3(1e6f)));
}

inline vec3 unitsInView(IN(CausticMap) map, IN(Receiver) receiver, int axis, uint level, uint history) {
  float nodesPerLength = nodesPerLengthAt(map, level);
  vec3 inNodes = receiver.point * nodesPerLength;
  int slab = receiver.isMesh ? int(floor(inNodes[axis] * slabsPerNode)) : 0;
  Cursor cursor = cursorOn(sheetOf(receiver, axis, level, history, slab));
  vec2 place = acrossAxis(inNodes, axis);
  ivec2 low = ivec2(floor(place));
  vec2 within = place - vec2(low);
  vec3 units = vec3(0.0f);
  for (int corner = 0; corner < (level == blurredLevel ? 1 : 4); ++corner) {
    ivec2 offset = ivec2(corner & 1, corner >> 1);
    vec2 weight = level == blurredLevel ? vec2(1.0f) : 1.0f - abs(vec2(offset) - within);
    units += weight.x * weight.y * unitsAtNode(map, cursor, low + offset);
  }
  return units * (nodesPerLength * nodesPerLength);
}

OUT_OF_LINE vec3 causticIrradiance(IN(CausticMap) map, IN(Receiver) receiver, bool blurred) {
  if (map.histories == 0u || !isWithinLattice(map, receiver.point)) return vec3(0.0f);
  vec3 weights = max(abs(receiver.normal) - leastViewCosines.y, 0.0f);
  vec3 units = vec3(0.0f);
  for (int axis = 0; axis < 3; ++axis) {
    if (weights[axis] == 0.0f) continue;
    for (uint layer = 0u; layer < map.histories * (blurred ? 1u : sharpLevels); ++layer) {
      uint level = blurred ? blurredLevel : layer >> (map.histories - 1u);
      units += weights[axis] * unitsInView(map, receiver, axis, level, layer & (map.histories - 1u));
    }
  }
  return units / (map.unitsPerPower * (weights.x + weights.y + weights.z));
}

END_KERNELS

#endif
