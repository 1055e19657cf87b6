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
#ifndef MENISCUS_RENDER_CAUSTICS_CAUSTIC_MAP_H
#define MENISCUS_RENDER_CAUSTICS_CAUSTIC_MAP_H

#include "render/materials/material.h"

BEGIN_KERNELS

const uint tileWords = 3u * 8u * 8u;
const uint sharpLevels = 3u;
const uint blurredLevel = 3u;
const uint sheetFlags = 4096u;

/// Light that has met only things that stand still keeps a longer history.
const uint movingLight = 0u;
const uint stillLight = 1u;

struct CausticMap {
  Uints keys;   ///< By slot: 0 while free. The lowest bit is the tile's history.
  Uints tiles;  ///< By slot: the power at each node, as three signed numbers.
  Uints isLit;  ///< By sheet, modulo `sheetFlags`: 0 spares a search for its tiles.
  uint slotMask;
  uint histories;  ///< How many are in use: none without photons.
  float nodesPerLength;
  float unitsPerPower;
};

END_KERNELS
BEGIN_RAY_CODE

inline float nodesPerLengthAt(IN(CausticMap) map, uint level) {
  return map.nodesPerLength * vec4(1.0f, 0.25f, 0.0625f, 0.125f)[int(level)];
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
  uint mixed = uint(tile.x) * 805459861u + uint(tile.y) * 3674653429u + sheet * 2654435761u;
  uint first = mixed ^ mixed >> 15u;
  for (uint probe = 0u; probe < longestProbe; ++probe) {
    uint slot = (first + probe) & map.slotMask;
    uint found = atomicRead(map.keys.at[slot]);
    if (found == 0u && claims) {
      found = atomicCompSwap(map.keys.at[slot], 0u, key);
      atomicWrite(map.isLit.at[sheet % sheetFlags], 1u);
    }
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
  return vec3(threeIntsAt(map.tiles, word));
}

/// The ground runs further than nodes can be numbered.
inline bool isWithinLattice(IN(CausticMap) map, vec3 point) {
  return all(lessThan(abs(point * map.nodesPerLength), vec3(1e6f)));
}

/// Bilinear. Three places in four have all their nodes in one tile.
inline vec3 unitsOnSheet(IN(CausticMap) map, uint sheet, vec2 place, bool blurred) {
  ivec2 low = ivec2(floor(place));
  vec2 within = place - floor(place);
  Cursor cursor = cursorOn(sheet);
  uint word = seekNode(map, cursor, low, false);
  vec3 corners[4];
  if (blurred || ((low.x & 7) < 7 && (low.y & 7) < 7)) {
    if (cursor.slot == noSlot) return vec3(0.0f);
    if (blurred) return vec3(threeIntsAt(map.tiles, word));
    UNROLL for (uint corner = 0u; corner < 4u; ++corner) corners[corner] =
        vec3(threeIntsAt(map.tiles, word + 3u * (corner % 2u) + 24u * (corner / 2u)));
  } else {
    // In an order that crosses to another tile as seldom as it can.
    for (int turn = 0; turn < 4; ++turn) {
      ivec2 offset = (low.x & 7) < 7 ? ivec2(turn & 1, turn >> 1) : ivec2(turn >> 1, turn & 1);
      corners[offset.x + 2 * offset.y] = unitsAtNode(map, cursor, low + offset);
    }
  }
  return mix(mix(corners[0], corners[1], within.x), mix(corners[2], corners[3], within.x), within.y);
}

inline vec3 unitsInView(IN(CausticMap) map, IN(Receiver) receiver, int axis, bool blurred) {
  vec2 place = acrossAxis(receiver.point, axis);
  vec3 units = vec3(0.0f);
  for (uint level = blurred ? blurredLevel : 0u; level < (blurred ? blurredLevel + 1u : sharpLevels);
       ++level) {
    float nodesPerLength = nodesPerLengthAt(map, level);
    int slab = receiver.isMesh ? int(floor(receiver.point[axis] * nodesPerLength * slabsPerNode)) : 0;
    for (uint history = 0u; history < map.histories; ++history) {
      uint sheet = sheetOf(receiver, axis, level, history, slab);
      if (map.isLit.at[sheet % sheetFlags] == 0u) continue;
      units += nodesPerLength * nodesPerLength * unitsOnSheet(map, sheet, place * nodesPerLength, blurred);
    }
  }
  return units;
}

OUT_OF_LINE vec3 causticIrradiance(IN(CausticMap) map, IN(Receiver) receiver, bool blurred) {
  if (map.histories == 0u || !isWithinLattice(map, receiver.point)) return vec3(0.0f);
  vec3 weights = max(abs(receiver.normal) - leastViewCosines.y, 0.0f);
  vec3 units = vec3(0.0f);
  for (uint axes = bitsOf(greaterThan(weights, vec3(0.0f))); axes != 0u; axes &= axes - 1u)
    units += weights[findLSB(axes)] * unitsInView(map, receiver, findLSB(axes), blurred);
  return units / (map.unitsPerPower * (weights.x + weights.y + weights.z));
}

END_RAY_CODE

#endif
