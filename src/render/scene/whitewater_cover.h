// The bubbles and spray in front of a ray's hit: a medium that absorbs nothing, and translucent spheres
// within it. They are blended front to back. No random number is drawn, so they add no noise.
#ifndef MENISCUS_RENDER_SCENE_WHITEWATER_COVER_H
#define MENISCUS_RENDER_SCENE_WHITEWATER_COVER_H

#include "kernel/out_of_line.h"
#include "surface/field_rays.h"
#include "whitewater/whitewater_field.h"

BEGIN_RAY_CODE

/// All but `clear` are sums along the ray, weighted by the share of it that each place takes.
struct Cover {
  float clear;
  vec3 lamplight;
  float distance;
};

const float opaqueCover = 0.02f;
/// More would merge into the medium anyway.
const uint mostSpheresInCell = 12u;

/// `squaredMiss` runs from 0 at the ball's middle to 1 at its rim. A bubble or a drop is clear in the middle,
/// and bright where total reflection sets in.
inline float opacityOf(uint kind, float squaredMiss) {
  float edge = 1.0f - smoothstep(0.8f, 1.0f, squaredMiss);
  return edge * mix(kind == bubbleKind ? 0.15f : 0.4f, 0.9f, smoothstep(0.3f, 0.6f, squaredMiss));
}

inline vec4 mediumInCell(IN(WhitewaterField) field, uint node, vec3 within) {
  vec4 front =
      mix(mix(vec4(field.medium.at[node]), vec4(field.medium.at[node + 1u]), within.x),
          mix(vec4(field.medium.at[node + 9u]), vec4(field.medium.at[node + 10u]), within.x), within.y);
  vec4 back =
      mix(mix(vec4(field.medium.at[node + 81u]), vec4(field.medium.at[node + 82u]), within.x),
          mix(vec4(field.medium.at[node + 90u]), vec4(field.medium.at[node + 91u]), within.x), within.y);
  return mix(front, back, within.z);
}

/// A sphere counts in the one cell where the ray passes closest to it.
inline void coverInCell(IN(WhitewaterField) field, IN(FieldRay) ray, uint bin, vec3 within, vec2 range,
                        INOUT(Cover) cover) {
  vec4 medium = mediumInCell(field, nodeOfCell(bin), within);
  if (medium.w <= 1e-5f) return;
  float depth = medium.w * max(range.y - range.x, 0.0f);
  float clear = 1.0f / (1.0f + depth * (1.0f + 0.5f * depth));

  // A sphere glints, which sets it off from the medium around it.
  const float glint = 1.5f;
  float ofMedium = clear;
  uint end = field.starts.at[bin + 1u];
  for (uint entry = field.starts.at[bin]; entry < min(end, field.starts.at[bin] + mostSpheresInCell);
       ++entry) {
    RenderSphere ball = field.spheres.at[field.entries.at[entry] / entriesPerSphere];
    vec3 toCentre = ball.centre - ray.origin;
    float along = dot(toCentre, ray.direction);
    vec3 miss = along * ray.direction - toCentre;
    if (dot(miss, miss) < ball.radius * ball.radius && ball.kind != foamKind && along >= range.x &&
        along < range.y)
      clear *= 1.0f - opacityOf(ball.kind, dot(miss, miss) / (ball.radius * ball.radius));
  }
  float share = cover.clear * (1.0f - clear);
  cover.clear -= share;
  cover.lamplight += (share + glint * (cover.clear + share) * (1.0f - clear / ofMedium)) / medium.w *
                     vec3(medium.x, medium.y, medium.z);
  cover.distance += share * 0.5f * (range.x + range.y);
}

/// `moved` is the ray moved by half a tile, so that tiles begin at multiples of their side.
inline void coverInTile(IN(WhitewaterField) field, IN(FieldRay) ray, IN(FieldRay) moved, ivec3 tile,
                        vec2 range, INOUT(Cover) cover) {
  uint slot = slotOfTile(field.map, tile);
  if (field.hasMedium.at[slot] == 0u) return;
  Walk walk = startWalk(moved, range.x, 1.0f, tile * tileSide, (tile + 1) * tileSide);
  float enter = range.x;
  do {
    float leave = min(leavingDistance(walk), range.y);
    vec3 within =
        clamp(moved.origin + 0.5f * (enter + leave) * moved.direction - vec3(walk.cube), 0.0f, 1.0f);
    coverInCell(field, ray, slot * tileCells + cellInBrick(walk.cube), within, vec2(enter, leave), cover);
    enter = max(enter, leave);
  } while (enter < range.y && cover.clear > opaqueCover && advance(walk));
}

OUT_OF_LINE Cover coverAlong(IN(WhitewaterField) field, vec3 origin, vec3 direction, float distance) {
  Cover cover = {1.0f, vec3(0.0f), 0.0f};
  if (!hasWhitewater(field)) return cover;
  FieldRay ray = {origin, direction, reciprocalDirection(direction), 1.0f};
  FieldRay moved = {origin + 0.5f * float(tileSide), direction, ray.reciprocal, 1.0f};
  ivec3 low = ivec3(field.cells.low) + tileSide / 2;
  ivec3 high = low + ivec3(field.cells.size);
  vec2 range = clipToBox(moved.origin, ray.reciprocal, vec3(low), vec3(high), vec2(0.0f, distance));
  if (range.x >= range.y) return cover;
  Walk walk = startWalk(moved, range.x, float(tileSide), low >> 3, high >> 3);
  do {
    float leave = min(leavingDistance(walk), range.y);
    coverInTile(field, ray, moved, walk.cube, vec2(range.x, leave), cover);
    range.x = max(range.x, leave);
  } while (range.x < range.y && cover.clear > opaqueCover && advance(walk));
  return cover;
}

/// Froth scatters most light onward, so its shadow is never deep.
inline float shareThroughFroth(IN(WhitewaterField) field, vec3 origin, vec3 direction, float distance) {
  return hasWhitewater(field) ? mix(0.4f, 1.0f, coverAlong(field, origin, direction, distance).clear) : 1.0f;
}

END_RAY_CODE

#endif
