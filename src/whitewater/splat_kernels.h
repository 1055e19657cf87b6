// From diffuse particles to a WhitewaterField. Sums are in fixed point, so their order does not matter.
#ifndef MENISCUS_WHITEWATER_SPLAT_KERNELS_H
#define MENISCUS_WHITEWATER_SPLAT_KERNELS_H

#include "grid/tile_requests.h"
#include "kernel/flags.h"
#include "sea/seam.h"
#include "whitewater/diffuse_particles.h"
#include "whitewater/whitewater_field.h"

BEGIN_KERNELS

const float splatUnits = 65536.0f;
const float splatReach = 2.0f;

struct SplatSource {
  DiffuseParticles diffuse;
  Seam seam;
  uint hasSeam;
  float secondsAhead;
};

/// It fades as it dies; and toward the far sea, which has no whitewater.
inline DiffuseParticle shownDiffuse(IN(SplatSource) source, uint place) {
  const float fadingLife = 0.15f;
  DiffuseParticle particle = loadDiffuse(source.diffuse, place);
  particle.position += source.secondsAhead * particle.velocity;
  particle.life = clamp(particle.life / fadingLife, 0.0f, 1.0f);
  if (source.hasSeam != 0u) {
    float inward = 1.0f - shareOfFarSea(source.seam, particle.position.x, particle.position.z);
    particle.life *= inward * inward * inward;
  }
  return particle;
}

struct RequestSplatTilesArgs {
  SplatSource source;
  TileRequests tiles;
};

inline void requestSplatTiles(IN(RequestSplatTilesArgs) args, uint place) {
  ivec3 cell = ivec3(floor(shownDiffuse(args.source, place).position));
  requestTiles(args.tiles, cell - int(splatReach), cell + int(splatReach));
}
KERNEL(requestSplatTiles, RequestSplatTilesArgs, 25)

struct SplatDiffuseArgs {
  SplatSource source;
  RenderSpheres spheres;
  Uints keys;
  Uints sums;  ///< Two for each cell: of the medium, and of foam.
  TileMap map;
};

inline RenderSphere sphereOf(IN(DiffuseParticle) particle) {
  RenderSphere sphere = {particle.position, particle.size * sqrt(particle.life), particle.kind};
  if (particle.size < usualSize) sphere.radius = 0.0f;
  if (particle.kind != foamKind) return sphere;
  // Large foam has few seeds, and so wide holes.
  float chance = 0.2f * min(usualSize / particle.size, 2.0f) * particle.crossSection / usualCrossSection;
  float opening = clamp(4.0f * particle.age, 0.0f, 1.0f) * particle.life;
  sphere.radius = toUnitInterval(scramble(particle.id)) < chance ? opening : 0.0f;
  return sphere;
}

inline void splatDiffuse(IN(SplatDiffuseArgs) args, uint place) {
  DiffuseParticle particle = shownDiffuse(args.source, place);
  RenderSphere sphere = sphereOf(particle);
  args.spheres.at[place] = sphere;
  bool isFoam = particle.kind == foamKind;

  // The entries that it does not need go to bin 0, which no ray reads.
  float reach = isFoam ? seedReach : sphere.radius;
  ivec3 low = ivec3(floor(sphere.centre - reach));
  for (uint corner = 0u; corner < entriesPerSphere; ++corner) {
    ivec3 cell = isFoam ? blockOfSeeds(low) + 2 * cornerOfCube(int(corner)) : low + cornerOfCube(int(corner));
    bool overlaps = sphere.radius > 0.0f && !any(greaterThan(cell, ivec3(floor(sphere.centre + reach))));
    args.keys.at[place * entriesPerSphere + corner] = overlaps ? indexInMap(args.map, cell) : 0u;
  }

  // Mist is spread by a tent four cells wide, and the rest by one of two.
  float units = splatUnits * particle.life * particle.crossSection;
  int width = particle.kind == sprayKind ? 2 : 1;
  ivec3 first = ivec3(floor(sphere.centre)) - width + 1;
  for (int number = 0; number < 8 * width * width * width; ++number) {
    ivec3 node = first + ((ivec3(number) >> (width * ivec3(0, 1, 2))) & (2 * width - 1));
    vec3 weights = (float(width) - abs(vec3(node) - sphere.centre)) / float(width * width);
    uint cell = indexInMap(args.map, node);
    if (isStored(cell))
      atomicAdd(args.sums.at[2u * cell + uint(isFoam)],
                uint(floor(units * weights.x * weights.y * weights.z + 0.5f)));
  }
}
KERNEL(splatDiffuse, SplatDiffuseArgs, 150)

struct FillWhitewaterNodesArgs {
  WhitewaterField field;
  Uints sums;
};

inline void fillWhitewaterNodes(IN(FillWhitewaterNodesArgs) args, uint item) {
  uint slot = item / whitewaterNodes;
  ivec3 place = cellOfBox(ivec3(9), item % whitewaterNodes);
  ivec3 node = args.field.map.corners.at[slot] + place;
  uint cell = slot == 0u ? 0u : indexInMap(args.field.map, node);
  float extinction = float(args.sums.at[2u * cell]) / splatUnits;
  args.field.medium.at[item] = vec4(0.0f, 0.0f, 0.0f, extinction);
  args.field.foam.at[item] = float(args.sums.at[2u * cell + 1u]) / splatUnits;
  if (extinction > 0.0f) raiseFlag(args.field.hasMedium, slot);
}
KERNEL(fillWhitewaterNodes, FillWhitewaterNodesArgs, 10)

END_KERNELS

#endif
