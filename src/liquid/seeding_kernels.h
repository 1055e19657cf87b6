// Particles for the fills: one at every open site inside a fill. Where fills overlap, the last one counts.
#ifndef MENISCUS_LIQUID_SEEDING_KERNELS_H
#define MENISCUS_LIQUID_SEEDING_KERNELS_H

#include "liquid/container.h"
#include "liquid/particles.h"

BEGIN_KERNELS

struct FillRegion {
  Container container;
  Shapes fills;
  ivec3 low;  ///< The box of cells that the fills touch.
  ivec3 size;
};

const uint noFill = ~0u;

inline uint fillOfSite(IN(Shapes) fills, ivec3 cell, uint sitesOpen, int site) {
  for (uint fill = (sitesOpen >> uint(site) & 1u) * fills.count; fill > 0u; --fill) {
    if (distanceToShape(fills, fill - 1u, siteOf(cell, site)) < 0.0f) return fill - 1u;
  }
  return noFill;
}

struct CountSeedsArgs {
  FillRegion region;
  Uints counts;
  Uints isFillUsed;
};

inline void countSeeds(IN(CountSeedsArgs) args, uint item) {
  ivec3 cell = args.region.low + cellOfBox(args.region.size, item);
  bool isNearFill = nearestShape(args.region.fills, cellCentre(cell)).distance < siteReach;
  uint sites = isNearFill ? openSites(args.region.container, cell) : 0u;
  uint count = 0u;
  for (int site = 0; site < 8; ++site) {
    uint fill = fillOfSite(args.region.fills, cell, sites, site);
    if (fill == noFill) continue;
    if (atomicRead(args.isFillUsed.at[fill]) == 0u) atomicWrite(args.isFillUsed.at[fill], 1u);
    ++count;
  }
  args.counts.at[item] = count;
}
KERNEL(countSeeds, CountSeedsArgs, 50)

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
  uint sites = openSites(args.region.container, cell);
  for (int site = 0; site < 8; ++site) {
    uint fill = fillOfSite(args.region.fills, cell, sites, site);
    if (fill == noFill) continue;
    storeVector(args.particles.position, args.particles.stride, particle, siteOf(cell, site));
    storeVector(args.particles.velocity, args.particles.stride, particle, args.velocities.at[fill]);
    args.particles.id.at[particle] = particle;
    ++particle;
  }
}
KERNEL(placeSeeds, PlaceSeedsArgs, 200)

END_KERNELS

#endif
