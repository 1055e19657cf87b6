// Seeding: particles for the fills, on a regular lattice of eight sites to a cell.
//
// Each site outside the solids that a fill covers gets a particle. Its share is the part of the site's volume
// (sites.h) that is covered, so the volume is right wherever a fill's side lies. Where fills overlap, the
// last one counts.
#ifndef MENISCUS_LIQUID_SOURCES_SEEDING_KERNELS_H
#define MENISCUS_LIQUID_SOURCES_SEEDING_KERNELS_H

#include "kernel/curl_noise.h"
#include "kernel/flags.h"
#include "kernel/random.h"
#include "liquid/boundary/sites.h"
#include "liquid/particles/particles.h"
#include "liquid/sea/sea_cover.h"
#include "liquid/sources/fill_region.h"
#include "liquid/volume_units.h"

BEGIN_KERNELS

/// No fill that is further from a site bears on it: `covers` may mirror a point at three solids, by a cell
/// each.
const float fillReach = 4.0f;

/// A range of the lists' entries.
struct NearFills {
  uint first;
  uint end;
};

inline NearFills fillsNear(IN(FillRegion) region, ivec3 cell) {
  uvec2 entries = entriesNear(region.lists, cellCentre(cell));
  NearFills fills = {entries.x, entries.y};
  return fills;
}

inline bool isAnyFillWithin(IN(FillRegion) region, NearFills fills, vec3 point, float reach) {
  NearestShape nearest = {farAway, 0u};
  for (uint i = fills.end; i > fills.first && nearest.distance >= reach; --i)
    tryShape(region.fills, region.lists.entries.at[i - 1u], point, nearest);
  return nearest.distance < reach;
}

/// Where a fill's side lies against a wall or a solid, the open sites alone say how much room there is. So a
/// point just beyond such a side counts as its mirror image does.
inline bool covers(IN(FillRegion) region, uint fill, vec3 point) {
  const float skin = 0.05f;
  point = clamp(point, region.container.domain.low + 0.01f, region.container.domain.high - 0.01f);
  for (int side = 0; side < 3; ++side) {
    if (distanceToShape(region.fills, fill, point) < 0.0f) return true;
    NearestShape solid = nearestThickCollider(region.container.colliders, point);
    if (solid.distance > skin) return false;
    vec3 normal = colliderNormal(region.container.colliders, solid.index, point);
    if (dot(normal, shapeNormal(region.fills, fill, point)) > -0.9f) return false;
    point += 2.0f * (skin - solid.distance) * normal;
  }
  return false;
}

const int pointsPerSite = 32;

/// They are evenly spread along every axis.
inline vec3 pointOfSite(vec3 site, int point) {
  return site +
         (vec3(ivec3(point, 9 * point, 13 * point) & (pointsPerSite - 1)) + 0.5f) *
             (0.5f / float(pointsPerSite)) -
         0.25f;
}

/// The share of a site that fills cover. Where the side of the `nearest` one runs along a thin wall, only the
/// site's own side of that wall counts.
inline float coveredShare(IN(FillRegion) region, NearFills fills, uint nearest, vec3 site) {
  IN(ColliderSet) colliders = region.container.colliders;
  ColliderList walls = narrowedTo(colliders, collidersNear(colliders, site, thinColliders), site, 0.5f);
  uint seen = ~0u;
  uint counted = ~0u;
  for (int number = 0; number < pointsPerSite && walls.first < walls.end; ++number) {
    vec3 point = pointOfSite(site, number);
    ColliderHit hit = firstHitBetween(colliders, walls, site, point);
    if (hit.distance == farAway) continue;
    seen &= ~(1u << uint(number));
    if (abs(dot(hit.normal, shapeNormal(region.fills, nearest, point))) > 0.9f)
      counted &= ~(1u << uint(number));
  }

  float reach = nearestCollider(colliders, site).distance < 1.0f ? fillReach : 1.0f;
  uint bare = counted;
  for (uint next = fills.first; next < fills.end && bare != 0u; ++next) {
    uint fill = region.lists.entries.at[next];
    if (squaredDistanceToBounds(region.fills.placed.at[fill].bounds, site) > reach * reach) continue;
    for (uint rest = bare; rest != 0u; rest &= rest - 1u) {
      if (covers(region, fill, pointOfSite(site, findLSB(rest)))) bare &= ~(1u << uint(findLSB(rest)));
    }
  }
  return (seen & ~bare) == 0u ? 0.0f : float(bitCount(counted & ~bare)) / float(bitCount(counted));
}

/// Whether a solid lies between a site and the side of the fill that it is outside of.
inline bool isScreened(IN(FillRegion) region, NearestShape fill, vec3 site) {
  NearestShape solid = nearestThickCollider(region.container.colliders, site);
  return solid.distance < fill.distance + 0.05f &&
         dot(colliderNormal(region.container.colliders, solid.index, site),
             shapeNormal(region.fills, fill.index, site)) > 0.99f;
}

/// In place of a fill's number.
const uint seaFill = ~0u;

struct Seed {
  uint fill;
  float share;  ///< Zero where there is no particle.
};

inline Seed coverOfFills(IN(FillRegion) region, NearFills fills, vec3 site) {
  const float halfDiagonal = 0.44f;
  NearestShape nearest = {farAway, 0u};
  Seed seed = {0u, 0.0f};
  // From the last, which counts first; and no further once the whole site is known to be covered.
  for (uint i = fills.end; i > fills.first && nearest.distance >= -halfDiagonal; --i) {
    uint fill = region.lists.entries.at[i - 1u];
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
  float share = max(coveredShare(region, fills, nearest.index, site), seed.share * leastSeedShare);
  seed.share = share < leastSeedShare ? 0.0f : share > 1.0f - leastSeedShare ? 1.0f : share;
  return seed;
}

inline Seed coverOf(IN(FillRegion) region, NearFills fills, vec3 site) {
  Seed seed = coverOfFills(region, fills, site);
  Seed ofSea = {seaFill, region.hasSea != 0u ? shareUnderWaves(region.sea, region.sea.level, site) : 0.0f};
  return ofSea.share > seed.share ? ofSea : seed;
}

inline bool isNearSea(IN(FillRegion) region, vec3 point, float reach) {
  return region.hasSea != 0u && point.y < region.sea.level + reach;
}

inline Seed seedAt(IN(FillRegion) region, NearFills fills, ColliderList colliders, vec3 site) {
  uint volume = siteVolume(region.container, colliders, site);
  Seed seed = {0u, 0.0f};
  if (volume != 0u) seed = coverOf(region, fills, site);
  if (volume != wholeSite)
    seed.share =
        float(volumeUnitsOf(seed.share * float(volume) / float(wholeSite))) / float(unitsPerParticle);
  return seed;
}

struct FindFillArgs {
  Shapes fills;
  Ivec3s corners;
  Uints isFound;
  uint fill;
  int side;
};

/// Whether a cube of cells comes near one fill. It errs toward yes.
inline void findFill(IN(FindFillArgs) args, uint cube) {
  vec3 centre = vec3(args.corners.at[cube]) + 0.5f * float(args.side);
  args.isFound.at[cube] = distanceToShape(args.fills, args.fill, centre) < float(args.side) + 1.0f ? 1u : 0u;
}
KERNEL(findFill, FindFillArgs, 30)

inline ivec3 cellOfTiles(Ivec3s tiles, uint item) {
  return cornerOfTile(tiles.at[item / tileCells]) + placeInTile(item);
}

struct CountSeedsArgs {
  FillRegion region;
  Ivec3s tiles;
  Uints counts;
  Uints isFillUsed;
  Uints isAnyPartial;
};

inline void countSeeds(IN(CountSeedsArgs) args, uint item) {
  ivec3 cell = cellOfTiles(args.tiles, item);
  NearFills fills = fillsNear(args.region, cell);
  bool isNearFill = isInBox(args.region.size, cell - args.region.low) &&
                    (isNearSea(args.region, cellCentre(cell), args.region.sea.reach + 1.0f) ||
                     isAnyFillWithin(args.region, fills, cellCentre(cell), 1.0f));
  uint count = 0u;
  ColliderList colliders = collidersOfSites(args.region.container.colliders, cell);
  for (int site = 0; site < 8 && isNearFill; ++site) {
    Seed seed = seedAt(args.region, fills, colliders, siteOf(cell, site));
    if (seed.share == 0.0f) continue;
    if (seed.fill != seaFill) raiseFlag(args.isFillUsed, seed.fill);
    if (seed.share != 1.0f) raiseFlag(args.isAnyPartial, 0u);
    ++count;
  }
  args.counts.at[item] = count;
}
KERNEL(countSeeds, CountSeedsArgs, 50)

struct CountSeedsByTileArgs {
  Uints starts;
  Uints counts;
};

inline void countSeedsByTile(IN(CountSeedsByTileArgs) args, uint tile) {
  args.counts.at[tile] = args.starts.at[(tile + 1u) * tileCells] - args.starts.at[tile * tileCells];
}
KERNEL(countSeedsByTile, CountSeedsByTileArgs, 2)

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
      (isNearSea(args.region, site, -args.region.sea.reach) ||
       isAnyFillWithin(args.region, fillsNear(args.region, cell), site, 0.0f)) &&
      nearestCollider(args.region.container.colliders, site).distance >= 0.0f) {
    atomicAdd(args.hits.at[0], 1u);
  }
}
KERNEL(sampleSeeds, SampleSeedsArgs, 100)

struct PlaceSeedsArgs {
  FillRegion region;
  Ivec3s tiles;
  Uints starts;
  Uints firstIds;    ///< The starts if no particles were merged.
  Uints idsOfTiles;  ///< The first of each.
  FillSettingsList fills;
  Particles particles;
  SourceStreams streams;
  uint seed;
};

inline void placeSeeds(IN(PlaceSeedsArgs) args, uint item) {
  uint particle = args.starts.at[item];
  if (particle == args.starts.at[item + 1u]) return;
  ivec3 cell = cellOfTiles(args.tiles, item);
  ColliderList colliders = collidersOfSites(args.region.container.colliders, cell);
  uint id = args.idsOfTiles.at[item / tileCells] + args.firstIds.at[item] -
            args.firstIds.at[item - item % tileCells];
  // A merged cell has a particle for each of its two layers of sites along z.
  int sitesEach =
      int((args.firstIds.at[item + 1u] - args.firstIds.at[item]) / (args.starts.at[item + 1u] - particle));
  for (int number = 0; number < 8; number += sitesEach) {
    vec3 site = siteOf(cell, number);
    Seed seed = seedAt(args.region, fillsNear(args.region, cell), colliders, site);
    if (seed.share == 0.0f) continue;
    site = 0.5f * (site + siteOf(cell, number + sitesEach - 1));
    vec3 velocity;
    if (seed.fill == seaFill) {
      velocity = waveVelocityAt(args.region.sea, site);
    } else {
      IN(FillSettings) fill = args.fills.at[seed.fill];
      velocity = fill.velocity;
      if (fill.noise > 0.0f)
        velocity += fill.noise * curlNoise(site / fill.eddySize, scramble(args.seed) + seed.fill);
      // Enough to break a symmetry, and too little to roughen a still surface.
      uint random = scramble(id) ^ scramble(args.seed);
      for (int axis = 0;
           axis < 3 && args.seed != 0u && seed.share == 1.0f && colliders.first == colliders.end; ++axis)
        site[axis] += 0.06f * (nextRandom(random) - 0.5f);
      setSourceAttributes(args.streams, particle, fill.attributes);
    }
    storeVector(args.particles.offset, args.particles.stride, particle, site);
    storeVector(args.particles.velocity, args.particles.stride, particle, velocity);
    if (args.particles.hasShares != 0u) args.particles.share.at[particle] = float(sitesEach) * seed.share;

    args.particles.id.at[particle] = id;
    id += uint(sitesEach);
    ++particle;
  }
}
KERNEL(placeSeeds, PlaceSeedsArgs, 200)

END_KERNELS

#endif
