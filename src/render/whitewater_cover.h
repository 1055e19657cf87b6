// The whitewater in front of a ray's hit. Dots hide what is behind them and glow with the daylight that
// reaches them, without a random number, so they add no noise. They cast no shadow but on each other.
#ifndef MENISCUS_RENDER_WHITEWATER_COVER_H
#define MENISCUS_RENDER_WHITEWATER_COVER_H

#include "render/daylight.h"
#include "surface/field_rays.h"
#include "whitewater/dots.h"

BEGIN_KERNELS

/// All but `clear` are sums over the dots met, each weighted by the share of the ray that it takes.
struct Cover {
  float clear;
  float sunShare;
  float skyShare;
  float distance;
};

const float opaqueCover = 0.02f;

/// A dot counts in the one cell where the ray passes closest to it.
inline void coverInCell(IN(DotBins) bins, IN(FieldRay) ray, uint bin, vec2 range, INOUT(Cover) cover) {
  const float opacityAtCentre = 0.75f;
  uint end = bins.starts.at[bin + 1u];
  for (uint entry = bins.starts.at[bin]; entry < end && cover.clear > opaqueCover; ++entry) {
    Dot disc = bins.dots.at[bins.entries.at[entry] / entriesPerDot];
    vec3 toCentre = disc.centre - ray.origin;
    float along = dot(toCentre, ray.direction);
    vec3 miss = toCentre - along * ray.direction;
    float inside = disc.radius * disc.radius - dot(miss, miss);
    if (inside <= 0.0f || along < range.x || along >= range.y) continue;
    float share = cover.clear * opacityAtCentre * inside / (disc.radius * disc.radius);
    cover.clear -= share;
    cover.sunShare += share * disc.sunShare;
    cover.skyShare += share * disc.skyShare;
    cover.distance += share * along;
  }
}

inline void coverInBrick(IN(DotBins) bins, IN(FieldRay) ray, ivec3 brick, vec2 range, INOUT(Cover) cover) {
  uint firstBin = numberInBox(bins.bricks, brick) * brickCells;
  if (bins.starts.at[firstBin] == bins.starts.at[firstBin + brickCells]) return;
  Walk walk = startWalk(ray, range.x, 1.0f, brick * brickSide, (brick + 1) * brickSide);
  float enter = range.x;
  do {
    float leave = min(leavingDistance(walk), range.y);
    coverInCell(bins, ray, firstBin + cellInBrick(walk.cube), vec2(enter, leave), cover);
    enter = max(enter, leave);
  } while (enter < range.y && cover.clear > opaqueCover && advance(walk));
}

inline Cover coverAlong(IN(DotBins) bins, vec3 origin, vec3 direction, float distance) {
  Cover cover = {1.0f, 0.0f, 0.0f, 0.0f};
  FieldRay ray = {origin, direction, reciprocalDirection(direction), 1.0f};
  vec2 range =
      clipToBox(origin, ray.reciprocal, vec3(0.0f), vec3(bins.bricks * brickSide), vec2(0.0f, distance));
  if (range.x >= range.y) return cover;
  Walk walk = startWalk(ray, range.x, float(brickSide), ivec3(0), bins.bricks);
  do {
    float leave = min(leavingDistance(walk), range.y);
    coverInBrick(bins, ray, walk.cube, vec2(range.x, leave), cover);
    range.x = max(range.x, leave);
  } while (range.x < range.y && cover.clear > opaqueCover && advance(walk));
  return cover;
}

/// As from level, white ground in the open air.
inline vec3 coverRadiance(IN(Cover) cover, IN(Daylight) light) {
  const vec3 middleOfSky = vec3(0.8f, 0.6f, 0.0f);
  return cover.sunShare * max(light.towardSun.y, 0.3f) / pi * light.sunIrradiance +
         cover.skyShare * skyRadiance(light, middleOfSky, true);
}

END_KERNELS

#endif
