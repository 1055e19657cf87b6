// Seeding: particles for the fills, on a regular lattice of eight sites to a cell.
//
// Each site outside the solids that a fill covers gets a particle. Its share is the part of the site's eighth
// of a cell that is covered, so the volume is right wherever a fill's side lies. Where fills overlap, the
// last one counts.
#ifndef MENISCUS_LIQUID_SOURCES_SEEDING_KERNELS_H
#define MENISCUS_LIQUID_SOURCES_SEEDING_KERNELS_H

#include "kernel/flags.h"
#include "kernel/random.h"
#include "liquid/particles/particles.h"
#include "liquid/sources/fill_region.h"

BEGIN_KERNELS

/// No fill that is further from a site bears on it: `covers` may mirror a point at three solids, by a cell
/// each.
const float fillReach = 4.0f;

/// A range of `FillRegion::binned`.
struct NearFills {
  uint first;
  uint end;
};

inline NearFills fillsNear(IN(FillRegion) region, ivec3 cell) {
  ivec3 bin = min((cell - region.low) / region.binSize, region.bins - 1);
  uint index = numberInBox(region.bins, bin);
  NearFills fills = {region.binStarts.at[index], region.binStarts.at[index + 1u]};
  return fills;
}

inline bool isAnyFillWithin(IN(FillRegion) region, NearFills fills, vec3 point, float reach) {
  NearestShape nearest = {farAway, 0u};
  for (uint i = fills.end; i > fills.first && nearest.distance >= reach; --i)
    tryShape(region.fills, region.binned.at[i - 1u], point, nearest);
  return nearest.distance < reach;
}

/// Where a fill's side lies against a wall or a solid, the open sites alone say how much room there is. So a
/// point just beyond such a side counts as its mirror image does.
inline bool covers(IN(FillRegion) region, uint fill, vec3 point) {
  const float skin = 0.05f;
  point = clamp(point, vec3(0.01f), region.container.extent - 0.01f);
  for (int side = 0; side < 3; ++side) {
    if (distanceToShape(region.fills, fill, point) < 0.0f) return true;
    NearestShape solid = nearestCollider(region.container.colliders, point);
    if (solid.distance > skin) return false;
    vec3 normal = colliderNormal(region.container.colliders, solid.index, point);
    if (dot(normal, shapeNormal(region.fills, fill, point)) > -0.9f) return false;
    point += 2.0f * (skin - solid.distance) * normal;
  }
  return false;
}

/// The share of a site that fills cover, from points that are evenly spread along every axis.
inline float coveredShare(IN(FillRegion) region, NearFills fills, vec3 site) {
  const int points = 32;
  float reach = nearestCollider(region.container.colliders, site).distance < 1.0f ? fillReach : 1.0f;
  uint isCovered = 0u;
  int covered = 0;
  for (uint next = fills.first; next < fills.end && covered < points; ++next) {
    uint fill = region.binned.at[next];
    if (squaredDistanceToBounds(region.fills.placed.at[fill].bounds, site) > reach * reach) continue;
    for (int i = 0; i < points; ++i) {
      vec3 point =
          site + (vec3(ivec3(i, 9 * i, 13 * i) & (points - 1)) + 0.5f) * (0.5f / float(points)) - 0.25f;
      if ((isCovered >> uint(i) & 1u) != 0u || !covers(region, fill, point)) continue;
      isCovered |= 1u << uint(i);
      ++covered;
    }
  }
  return float(covered) / float(points);
}

/// Whether a solid lies between a site and the side of the fill that it is outside of.
inline bool isScreened(IN(FillRegion) region, NearestShape fill, vec3 site) {
  NearestShape solid = nearestCollider(region.container.colliders, site);
  return solid.distance < fill.distance + 0.05f &&
         dot(colliderNormal(region.container.colliders, solid.index, site),
             shapeNormal(region.fills, fill.index, site)) > 0.99f;
}

struct Seed {
  uint fill;
  float share;  ///< Zero where there is no particle.
};

inline Seed seedAt(IN(FillRegion) region, NearFills fills, vec3 site) {
  const float halfDiagonal = 0.44f;
  const float leastShare = 0.1f;  // Lighter particles cause currents along a sloping bank.
  NearestShape nearest = {farAway, 0u};
  Seed seed = {0u, 0.0f};
  // From the last, which counts first; and no further once the whole site is known to be covered.
  for (uint i = fills.end; i > fills.first && nearest.distance >= -halfDiagonal; --i) {
    uint fill = region.binned.at[i - 1u];
    if (squaredDistanceToBounds(region.fills.placed.at[fill].bounds, site) > 1.0f) continue;
    NearestShape candidate = {distanceToShape(region.fills, fill, site), fill};
    if (candidate.distance > nearest.distance) continue;
    nearest = candidate;
    if (seed.share == 0.0f) seed.fill = fill;
    if (candidate.distance < 0.0f) seed.share = 1.0f;
  }
  if (abs(nearest.distance) > halfDiagonal || (seed.share == 0.0f && isScreened(region, nearest, site)))
    return seed;

  // A fill that holds the site itself gets a particle, however little of the rest it covers.
  float share = max(coveredShare(region, fills, site), seed.share * leastShare);
  seed.share = share < leastShare ? 0.0f : share > 1.0f - leastShare ? 1.0f : share;
  return seed;
}

struct CountSeedsArgs {
  FillRegion region;
  Uints counts;
  Uints isFillUsed;
  Uints isAnyPartial;
};

inline void countSeeds(IN(CountSeedsArgs) args, uint item) {
  ivec3 cell = args.region.low + cellOfBox(args.region.size, item);
  NearFills fills = fillsNear(args.region, cell);
  bool isNearFill = isAnyFillWithin(args.region, fills, cellCentre(cell), 1.0f);
  uint count = 0u;
  for (uint sites = isNearFill ? openSites(args.region.container, cell) : 0u; sites != 0u;
       sites &= sites - 1u) {
    Seed seed = seedAt(args.region, fills, siteOf(cell, findLSB(sites)));
    if (seed.share == 0.0f) continue;
    raiseFlag(args.isFillUsed, seed.fill);
    if (seed.share < 1.0f) raiseFlag(args.isAnyPartial, 0u);
    ++count;
  }
  args.counts.at[item] = count;
}
KERNEL(countSeeds, CountSeedsArgs, 50)

struct SampleSeedsArgs {
  FillRegion region;
  Uints hits;
};

inline void sampleSeeds(IN(SampleSeedsArgs) args, uint item) {
  uint state = scramble(item);
  ivec3 cell = args.region.low;
  for (int axis = 0; axis < 3; ++axis) cell[axis] += int(nextRandom(state) * float(args.region.size[axis]));
  vec3 site = siteOf(cell, int(item % 8u));
  if (isWithin(wallsOf(args.region.container), site) &&
      isAnyFillWithin(args.region, fillsNear(args.region, cell), site, 0.0f) &&
      nearestCollider(args.region.container.colliders, site).distance >= 0.0f) {
    atomicAdd(args.hits.at[0], 1u);
  }
}
KERNEL(sampleSeeds, SampleSeedsArgs, 100)

struct PlaceSeedsArgs {
  FillRegion region;
  Uints starts;
  Vec3s velocities;
  Particles particles;
};

inline void placeSeeds(IN(PlaceSeedsArgs) args, uint item) {
  uint particle = args.starts.at[item];
  if (particle == args.starts.at[item + 1u]) return;
  ivec3 cell = args.region.low + cellOfBox(args.region.size, item);
  for (uint sites = openSites(args.region.container, cell); sites != 0u; sites &= sites - 1u) {
    vec3 site = siteOf(cell, findLSB(sites));
    Seed seed = seedAt(args.region, fillsNear(args.region, cell), site);
    if (seed.share == 0.0f) continue;
    storeVector(args.particles.position, args.particles.stride, particle, site);
    storeVector(args.particles.velocity, args.particles.stride, particle, args.velocities.at[seed.fill]);
    if (args.particles.hasShares != 0u) args.particles.share.at[particle] = seed.share;
    args.particles.id.at[particle] = particle;
    ++particle;
  }
}
KERNEL(placeSeeds, PlaceSeedsArgs, 200)

END_KERNELS

#endif
