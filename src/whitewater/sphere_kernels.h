#ifndef MENISCUS_WHITEWATER_SPHERE_KERNELS_H
#define MENISCUS_WHITEWATER_SPHERE_KERNELS_H

#include "grid/tile_requests.h"
#include "sea/seam.h"
#include "whitewater/diffuse_particles.h"
#include "whitewater/render_spheres.h"

BEGIN_KERNELS

struct PlaceSpheresArgs {
  DiffuseParticles diffuse;
  RenderSpheres spheres;
  TileRequests tiles;
  Seam seam;
  uint hasSeam;
  float secondsAhead;
};

inline void placeSpheres(IN(PlaceSpheresArgs) args, uint place) {
  const vec3 meanRadii = vec3(0.14f, 0.09f, 0.06f);  // Cells, by kind; chosen by eye.
  const float fadingLife = 0.4f;                     // They shrink away, so that foam thins and does not pop.
  DiffuseParticle particle = loadDiffuse(args.diffuse, place);
  particle.position += args.secondsAhead * particle.velocity;
  float radius =
      meanRadii[int(particle.kind)] * relativeSize(particle.id) * sqrt(min(particle.life / fadingLife, 1.0f));
  // The far sea has no whitewater, so toward it each in turn shrinks away.
  if (args.hasSeam != 0u) {
    float inward = 1.0f - shareOfFarSea(args.seam, particle.position.x, particle.position.z);
    radius *= clamp(8.0f * (inward * inward * inward - 0.875f * toUnitInterval(scramble(~particle.id))), 0.0f,
                    1.0f);
  }
  args.spheres.at[place].centre = particle.position;
  args.spheres.at[place].radius = radius;
  args.spheres.at[place].kind = particle.kind;

  requestTiles(args.tiles, ivec3(floor(particle.position - radius)),
               ivec3(floor(particle.position + radius)));
}
KERNEL(placeSpheres, PlaceSpheresArgs, 25)

struct KeySpheresArgs {
  RenderSpheres spheres;
  Uints keys;
  TileMap map;
};

/// The entries that a sphere does not need go to bin 0, which no ray reads.
inline void keySpheres(IN(KeySpheresArgs) args, uint place) {
  vec3 centre = args.spheres.at[place].centre;
  float radius = args.spheres.at[place].radius;
  for (uint corner = 0u; corner < entriesPerSphere; ++corner) {
    ivec3 cell = ivec3(floor(centre - radius)) + cornerOfCube(int(corner));
    bool overlaps = radius > 0.0f && !any(greaterThan(cell, ivec3(floor(centre + radius))));
    args.keys.at[place * entriesPerSphere + corner] = overlaps ? indexInMap(args.map, cell) : 0u;
  }
}
KERNEL(keySpheres, KeySpheresArgs, 25)

END_KERNELS

#endif
