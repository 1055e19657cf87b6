// How a photon is spread over the caustic map: over the ellipse that reaches to where its neighbours land.
#ifndef MENISCUS_RENDER_CAUSTICS_FOOTPRINTS_H
#define MENISCUS_RENDER_CAUSTICS_FOOTPRINTS_H

#include "render/caustics/caustic_map.h"

BEGIN_RAY_CODE

struct Landing {
  Receiver receiver;
  mat3 reach;  ///< To the two neighbours, and across the photon's band.
  vec3 units;
  uint history;
  float dither;
};

/// False if the table is too full.
inline bool addToNode(IN(CausticMap) map, INOUT(Cursor) cursor, ivec2 node, vec3 units, float dither) {
  // Rounds down, also for the negative channel that a pure colour has.
  ivec3 whole = ivec3(units + dither) - ivec3(lessThan(units + dither, vec3(0.0f)));
  if (whole == ivec3(0)) return true;
  uint word = seekNode(map, cursor, node, true);
  if (cursor.slot == noSlot) return false;
  UNROLL for (int channel = 0; channel < 3; ++channel)
      atomicAdd(map.tiles.at[word + uint(channel)], uint(whole[channel]));
  return true;
}

/// A symmetric 2 × 2 matrix, as xx, xy and yy.
inline vec3 spreadInView(IN(mat3) reach, int axis) {
  vec3 spread = vec3(0.0f);
  UNROLL for (int column = 0; column < 3; ++column) {
    vec2 side = clamp(acrossAxis(reach[column], axis), -1e6f, 1e6f);
    spread += vec3(side.x * side.x, side.x * side.y, side.y * side.y);
  }
  return spread;
}

/// The squares of the longer and the shorter side.
inline vec2 eigenvaluesOf(vec3 spread) {
  float middle = 0.5f * (spread.x + spread.z);
  float apart = length(vec2(0.5f * (spread.x - spread.z), spread.y));
  return vec2(middle + apart, max(middle - apart, 0.0f));
}

/// The kernel is (1 - r²)³. With this radius, in gaps between photons, its spectrum is zero at the frequency
/// of their grid, so that evenly spread photons add up to even light.
const float footprintRadius = 1.208f;

/// `inverse` is the ellipse's quadratic form.
inline float footprintWeight(vec3 inverse, vec2 offset) {
  float inside =
      max(1.0f - dot(inverse, vec3(offset.x * offset.x, offset.x * offset.y, offset.y * offset.y)), 0.0f);
  return inside * inside * inside;
}

inline bool splat(IN(CausticMap) map, uint sheet, vec2 centre, vec3 spread, vec3 units, float dither) {
  spread *= footprintRadius * footprintRadius;
  vec3 inverse = vec3(spread.z, -2.0f * spread.y, spread.x) / (spread.x * spread.z - spread.y * spread.y);
  vec2 halfBox = sqrt(vec2(spread.x, spread.z));
  ivec2 low = ivec2(ceil(centre - halfBox));
  ivec2 high = ivec2(floor(centre + halfBox));
  float total = 0.0f;
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) total += footprintWeight(inverse, vec2(x, y) - centre);
  }

  units /= total;
  Cursor cursor = cursorOn(sheet);
  bool fits = true;
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      float weight = footprintWeight(inverse, vec2(x, y) - centre);
      if (weight > 0.0f) fits = addToNode(map, cursor, ivec2(x, y), weight * units, dither) && fits;
    }
  }
  return fits;
}

/// `blurs` also adds it to the light that scattered paths see. False if the table is too full.
OUT_OF_LINE bool deposit(IN(CausticMap) map, IN(Landing) landing, bool blurs) {
  // In squared nodes. A larger footprint goes to a coarser lattice, and on the coarsest it is cut down.
  const float longestSide = 64.0f;
  const float largestArea = 36.0f;
  bool fits = true;
  for (int axis = 0; axis < 3; ++axis) {
    float cosine = abs(landing.receiver.normal[axis]);
    if (cosine < leastViewCosines.x) continue;
    vec3 spread = spreadInView(landing.reach * map.nodesPerLength, axis);
    vec2 sides = eigenvaluesOf(spread);
    uint level = 0u;
    for (; level + 1u < sharpLevels && (sides.x > longestSide || sides.x * sides.y > largestArea); ++level) {
      spread /= 16.0f;
      sides /= 16.0f;
    }
    vec2 kept = clamp(sides, vec2(1.0f), vec2(longestSide, 9.0f));
    float stretch = (kept.x - kept.y) / max(sides.x - sides.y, 0.01f * sides.x + 1e-9f);
    spread = stretch * spread + (kept.y - stretch * sides.y) * vec3(1.0f, 0.0f, 1.0f);

    // A mesh's photon goes to the two nearest slabs, so that the slab of any point close by has it.
    vec3 inNodes = landing.receiver.point * nodesPerLengthAt(map, level);
    vec3 inBlurred = landing.receiver.point * nodesPerLengthAt(map, blurredLevel);
    for (int copy = 0; copy < (landing.receiver.isMesh ? 2 : 1); ++copy) {
      ivec2 slabs = ivec2(0);
      if (landing.receiver.isMesh)
        slabs = ivec2(floor(vec2(inNodes[axis], inBlurred[axis]) * slabsPerNode - 0.5f)) + copy;
      uint sheet = sheetOf(landing.receiver, axis, level, landing.history, slabs.x);
      fits = splat(map, sheet, acrossAxis(inNodes, axis), spread, cosine * landing.units, landing.dither) &&
             fits;
      if (!blurs) continue;
      Cursor cursor = cursorOn(sheetOf(landing.receiver, axis, blurredLevel, landing.history, slabs.y));
      ivec2 node = ivec2(floor(acrossAxis(inBlurred, axis)));
      fits = addToNode(map, cursor, node, cosine * landing.units, landing.dither) && fits;
    }
  }
  return fits;
}

END_RAY_CODE

#endif
