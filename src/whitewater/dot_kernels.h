#ifndef MENISCUS_WHITEWATER_DOT_KERNELS_H
#define MENISCUS_WHITEWATER_DOT_KERNELS_H

#include "whitewater/dots.h"
#include "whitewater/specks.h"

BEGIN_KERNELS

struct PlaceDotsArgs {
  Specks specks;
  Dots dots;
  Uints keys;
  ivec3 bricks;
};

inline void placeDots(IN(PlaceDotsArgs) args, uint place) {
  const vec3 meanRadii = vec3(0.14f, 0.09f, 0.06f);  // Cells, by kind; chosen by eye.
  const float fadingLife = 0.4f;                     // Dots shrink away, so that foam thins and does not pop.
  Speck speck = loadSpeck(args.specks, place);
  float radius =
      meanRadii[int(speck.kind)] * relativeSize(speck.id) * sqrt(min(speck.life / fadingLife, 1.0f));
  args.dots.at[place].centre = speck.position;
  args.dots.at[place].radius = radius;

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

/// Light diffuses through froth, so it falls off as the inverse of the depth and not exponentially.
inline float shareOfLight(IN(DotBins) bins, vec3 point, vec3 towardLight) {
  const float shadePerEntry = 0.006f;  // Chosen by eye.
  uint entries = 0u;
  for (int stride = 1; stride <= 6; ++stride) {
    ivec3 cell = ivec3(floor(point + float(stride) * towardLight));
    if (!isInBox(bins.bricks * brickSide, cell)) break;
    uint bin = dotBinOf(bins.bricks, cell);
    entries += bins.starts.at[bin + 1u] - bins.starts.at[bin];
  }
  return 1.0f / (1.0f + shadePerEntry * float(entries));
}

struct ShadeDotsArgs {
  DotBins bins;
  Uints kind;
  vec3 towardSun;
};

inline void shadeDots(IN(ShadeDotsArgs) args, uint place) {
  // Light that leaves water spreads by the square of its index. Foam is spared, on whichever side it lies.
  float escaping = args.kind.at[place] == bubbleKind ? 0.56f : 1.0f;
  vec3 centre = args.bins.dots.at[place].centre;
  args.bins.dots.at[place].sunShare = escaping * shareOfLight(args.bins, centre, args.towardSun);
  args.bins.dots.at[place].skyShare =
      escaping * sqrt(shareOfLight(args.bins, centre, vec3(0.0f, 1.0f, 0.0f)));
}
KERNEL(shadeDots, ShadeDotsArgs, 60)

END_KERNELS

#endif
