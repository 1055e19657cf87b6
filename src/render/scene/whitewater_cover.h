// The whitewater in front of a ray's hit. Each diffuse particle is a translucent sphere that shines with the
// light that reaches it, and they are alpha-blended front to back. No random number is drawn, so they add no
// noise.
#ifndef MENISCUS_RENDER_SCENE_WHITEWATER_COVER_H
#define MENISCUS_RENDER_SCENE_WHITEWATER_COVER_H

#include "kernel/out_of_line.h"
#include "surface/field_rays.h"
#include "whitewater/render_spheres.h"

BEGIN_RAY_CODE

/// All but `clear` are sums over the spheres met, each weighted by the share of the ray that it takes.
struct Cover {
  float clear;
  vec3 radiance;
  float distance;
};

const float opaqueCover = 0.02f;

/// `squaredMiss` runs from 0 at the ball's middle to 1 at its rim. Foam is dense and white. A bubble or a
/// drop is clear in the middle, and bright where total reflection sets in.
inline float opacityOf(uint kind, float squaredMiss) {
  if (kind == foamKind) return 0.7f * (1.0f - squaredMiss);
  float edge = 1.0f - smoothstep(0.8f, 1.0f, squaredMiss);
  return edge * mix(kind == bubbleKind ? 0.15f : 0.4f, 0.9f, smoothstep(0.3f, 0.6f, squaredMiss));
}

/// A sphere counts in the one cell where the ray passes closest to it.
inline void coverInCell(IN(SphereBins) bins, IN(FieldRay) ray, uint bin, vec2 range, INOUT(Cover) cover) {
  uint end = bins.starts.at[bin + 1u];
  for (uint entry = bins.starts.at[bin]; entry < end && cover.clear > opaqueCover; ++entry) {
    RenderSphere ball = bins.spheres.at[bins.entries.at[entry] / entriesPerSphere];
    vec3 toCentre = ball.centre - ray.origin;
    float along = dot(toCentre, ray.direction);
    vec3 miss = along * ray.direction - toCentre;
    if (dot(miss, miss) >= ball.radius * ball.radius || along < range.x || along >= range.y) continue;
    miss /= ball.radius;
    float share = cover.clear * opacityOf(ball.kind, dot(miss, miss));
    cover.clear -= share;
    cover.radiance += share * max(1.0f + dot(miss, ball.lean), 0.0f) * ball.radiance;
    cover.distance += share * along;
  }
}

/// `moved` is the ray moved by half a tile, so that tiles begin at multiples of their side.
inline void coverInTile(IN(SphereBins) bins, IN(FieldRay) ray, IN(FieldRay) moved, ivec3 tile, vec2 range,
                        INOUT(Cover) cover) {
  uint firstBin = slotOfTile(bins.map, tile) * tileCells;
  if (firstBin == 0u) return;

  Walk walk = startWalk(moved, range.x, 1.0f, tile * tileSide, (tile + 1) * tileSide);
  float enter = range.x;
  do {
    float leave = min(leavingDistance(walk), range.y);
    coverInCell(bins, ray, firstBin + cellInBrick(walk.cube), vec2(enter, leave), cover);
    enter = max(enter, leave);
  } while (enter < range.y && cover.clear > opaqueCover && advance(walk));
}

OUT_OF_LINE Cover coverAlong(IN(SphereBins) bins, vec3 origin, vec3 direction, float distance) {
  Cover cover = {1.0f, vec3(0.0f), 0.0f};
  if (!hasSpheres(bins)) return cover;
  FieldRay ray = {origin, direction, reciprocalDirection(direction), 1.0f};
  FieldRay moved = {origin + 0.5f * float(tileSide), direction, ray.reciprocal, 1.0f};
  ivec3 low = ivec3(bins.cells.low) + tileSide / 2;
  ivec3 high = low + ivec3(bins.cells.size);
  vec2 range = clipToBox(moved.origin, ray.reciprocal, vec3(low), vec3(high), vec2(0.0f, distance));
  if (range.x >= range.y) return cover;
  Walk walk = startWalk(moved, range.x, float(tileSide), low >> 3, high >> 3);
  do {
    float leave = min(leavingDistance(walk), range.y);
    coverInTile(bins, ray, moved, walk.cube, vec2(range.x, leave), cover);
    range.x = max(range.x, leave);
  } while (range.x < range.y && cover.clear > opaqueCover && advance(walk));
  return cover;
}

/// Froth scatters most light onward, so its shadow is never deep.
inline float shareThroughFroth(IN(SphereBins) bins, vec3 origin, vec3 direction, float distance) {
  return hasSpheres(bins) ? mix(0.55f, 1.0f, coverAlong(bins, origin, direction, distance).clear) : 1.0f;
}

END_RAY_CODE

#endif
