// Finding the cells of a large fill that the first step would merge, so that their whole particles need never
// be made.
#ifndef MENISCUS_LIQUID_ADAPTIVE_MERGED_SEED_KERNELS_H
#define MENISCUS_LIQUID_ADAPTIVE_MERGED_SEED_KERNELS_H

#include "liquid/adaptive/depth_kernels.h"
#include "liquid/sources/seeding_kernels.h"

BEGIN_KERNELS

struct SeedOctants {
  FillRegion region;
  Ivec3s tiles;
  TileMap map;   ///< Of those tiles, with slots from 1 up.
  Uints starts;  ///< Of the whole particles, by cell.
  Uints isFull;  ///< Eight for each slot.
};

inline uint firstItemOfOctant(uint octant) {
  return octant / 8u * tileCells + numberInBox(ivec3(tileSide), 4 * cornerOfCube(int(octant % 8u)));
}

inline bool isInDomain(IN(FillRegion) region, ivec3 cell, float margin) {
  return isWithin(growBounds(region.container.domain, -0.49f - margin), cellCentre(cell));
}

struct FindFullSeedOctantsArgs {
  SeedOctants octants;
};

inline void findFullSeedOctants(IN(FindFullSeedOctantsArgs) args, uint octant) {
  const float leastClearance = 3.6f;  // At its centre, which leaves a cell at each corner.
  IN(SeedOctants) octants = args.octants;
  uint first = firstItemOfOctant(octant);
  vec3 centre = vec3(cellOfTiles(octants.tiles, first) + 2);
  bool isFull = nearestCollider(octants.region.container.colliders, centre).distance > leastClearance;
  for (uint number = 0u; number < 64u && isFull; ++number) {
    uint item = first + numberInBox(ivec3(tileSide), cellOfBox(ivec3(4), number));
    isFull = octants.starts.at[item + 1u] - octants.starts.at[item] == 8u ||
             !isInDomain(octants.region, cellOfTiles(octants.tiles, item), 0.0f);
  }
  octants.isFull.at[8u + octant] = isFull ? 1u : 0u;
}
KERNEL(findFullSeedOctants, FindFullSeedOctantsArgs, 200)

struct CountMergedSeedsArgs {
  SeedOctants octants;
  Uints counts;
  Bounds walls;
};

inline bool isDeepAt(IN(CountMergedSeedsArgs) args, ivec3 corner) {
  const int side = 2 * int(mergeDepth) - 1;
  for (uint other = 0u; other < uint(side * side * side); ++other) {
    ivec3 cell = corner + 4 * (cellOfBox(ivec3(side), other) - side / 2);
    if (!isWithin(growBounds(args.walls, -0.25f), cellCentre(cell))) continue;
    if (!isInDomain(args.octants.region, cell, -0.25f) ||
        args.octants.isFull.at[placeOfOctant(indexInMap(args.octants.map, cell))] == 0u)
      return false;
  }
  return true;
}

inline bool hasWholeSeedsOfOneFill(IN(FillRegion) region, ivec3 cell) {
  NearFills fills = fillsNear(region, cell);
  uint fill = 0u;
  for (int site = 0; site < 8; ++site) {
    Seed seed = coverOf(region, fills, siteOf(cell, site));
    if (seed.share != 1.0f || (site > 0 && seed.fill != fill)) return false;
    fill = seed.fill;
  }
  return true;
}

/// An item is an octant.
inline void countMergedSeeds(IN(CountMergedSeedsArgs) args, uint octant) {
  IN(SeedOctants) octants = args.octants;
  uint first = firstItemOfOctant(octant);
  bool isDeep = octants.isFull.at[8u + octant] != 0u && isDeepAt(args, cellOfTiles(octants.tiles, first));
  for (uint number = 0u; number < 64u; ++number) {
    uint item = first + numberInBox(ivec3(tileSide), cellOfBox(ivec3(4), number));
    ivec3 cell = cellOfTiles(octants.tiles, item);
    bool merges =
        isDeep && isInDomain(octants.region, cell, 1.0f) && hasWholeSeedsOfOneFill(octants.region, cell);
    args.counts.at[item] = merges ? 2u : octants.starts.at[item + 1u] - octants.starts.at[item];
  }
}
KERNEL(countMergedSeeds, CountMergedSeedsArgs, 5000)

END_KERNELS

#endif
