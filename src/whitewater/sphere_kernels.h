#ifndef MENISCUS_WHITEWATER_SPHERE_KERNELS_H
#define MENISCUS_WHITEWATER_SPHERE_KERNELS_H

#include "whitewater/diffuse_particles.h"
#include "whitewater/render_spheres.h"

BEGIN_KERNELS

struct PlaceSpheresArgs {
  DiffuseParticles diffuse;
  RenderSpheres spheres;
  Uints keys;
  ivec3 bricks;
  float secondsAhead;
};

inline void placeSpheres(IN(PlaceSpheresArgs) args, uint place) {
  const vec3 meanRadii = vec3(0.14f, 0.09f, 0.06f);  // Cells, by kind; chosen by eye.
  const float fadingLife = 0.4f;                     // They shrink away, so that foam thins and does not pop.
  DiffuseParticle particle = loadDiffuse(args.diffuse, place);
  particle.position += args.secondsAhead * particle.velocity;
  float radius =
      meanRadii[int(particle.kind)] * relativeSize(particle.id) * sqrt(min(particle.life / fadingLife, 1.0f));
  args.spheres.at[place].centre = particle.position;
  args.spheres.at[place].radius = radius;
  args.spheres.at[place].kind = particle.kind;

  uint spareBin = uint(args.bricks.x * args.bricks.y * args.bricks.z) * brickCells;
  ivec3 low = ivec3(floor(particle.position - radius));
  ivec3 high = ivec3(particle.position + radius);
  for (uint corner = 0u; corner < entriesPerSphere; ++corner) {
    ivec3 cell = low + cornerOfCube(int(corner));
    bool overlaps = !any(greaterThan(cell, high)) && isInBox(args.bricks * brickSide, cell);
    args.keys.at[place * entriesPerSphere + corner] = overlaps ? sphereBinOf(args.bricks, cell) : spareBin;
  }
}
KERNEL(placeSpheres, PlaceSpheresArgs, 25)

END_KERNELS

#endif
