#ifndef MENISCUS_WHITEWATER_SPHERE_KERNELS_H
#define MENISCUS_WHITEWATER_SPHERE_KERNELS_H

#include "whitewater/diffuse_particles.h"
#include "whitewater/render_spheres.h"

BEGIN_KERNELS

struct PlaceDotsArgs {
  Specks specks;
  Dots dots;
  Uints keys;
  ivec3 bricks;
  float secondsAhead;
};

inline void placeDots(IN(PlaceDotsArgs) args, uint place) {
  const vec3 meanRadii = vec3(0.14f, 0.09f, 0.06f);  // Cells, by kind; chosen by eye.
  const float fadingLife = 0.4f;                     // Dots shrink away, so that foam thins and does not pop.
  Speck speck = loadSpeck(args.specks, place);
  speck.position += args.secondsAhead * speck.velocity;
  float radius =
      meanRadii[int(speck.kind)] * relativeSize(speck.id) * sqrt(min(speck.life / fadingLife, 1.0f));
  args.dots.at[place].centre = speck.position;
  args.dots.at[place].radius = radius;
  args.dots.at[place].kind = speck.kind;

  uint spareBin = uint(args.bricks.x * args.bricks.y * args.bricks.z) * brickCells;
  ivec3 low = ivec3(floor(speck.position - radius));
  ivec3 high = ivec3(speck.position + radius);
  for (uint corner = 0u; corner < entriesPerDot; ++corner) {
    ivec3 cell = low + cornerOfCube(int(corner));
    bool overlaps = !any(greaterThan(cell, high)) && isInBox(args.bricks * brickSide, cell);
    args.keys.at[place * entriesPerDot + corner] = overlaps ? dotBinOf(args.bricks, cell) : spareBin;
  }
}
KERNEL(placeDots, PlaceDotsArgs, 25)

END_KERNELS

#endif
