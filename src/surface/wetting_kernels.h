#ifndef MENISCUS_SURFACE_WETTING_KERNELS_H
#define MENISCUS_SURFACE_WETTING_KERNELS_H

#include "surface/liquid_view.h"
#include "surface/wet_map.h"

BEGIN_KERNELS

struct MarkWetArgs {
  CutFields cut;
  Uints rows;
  Bins bins;
  Particles particles;
  Floats fraction;
  WetMap map;
};

inline void markWetPoint(IN(MarkWetArgs) args, uint solid, vec3 point) {
  WetGrid grid = args.map.grids.at[solid];
  if (grid.nodes.x == 0) return;
  vec3 place = placeInWetGrid(grid, args.cut.container.colliders.shapes, solid, point);
  for (int corner = 0; corner < 8 && isInWetGrid(grid, place); ++corner)
    atomicWrite(args.map.ticks.at[grid.first + numberInBox(grid.nodes, ivec3(place) + cornerOfCube(corner))],
                uint(args.map.now));
}

/// What is deep in the liquid can wait until the surface passes it.
inline void markWet(IN(MarkWetArgs) args, uint item) {
  const float reach = 0.75f;
  IN(ColliderSet) colliders = args.cut.container.colliders;
  uint cell = cellOfItem(args.rows, item);
  if (args.fraction.at[cell] > 0.9f) return;
  ParticleRange range = particlesOfCell(args.bins, cell);
  if (range.begin == range.end) return;
  float floorLevel = args.cut.container.domain.low.y;
  bool isOnFloor = float(cellAt(args.cut.grid, cell).y) < floorLevel + reach;
  bool isAtSolid = colliderCount(colliders) > 0u &&
                   (args.cut.solidDistance.at[cell] < 1.2f || isNearThinWall(args.cut, cell));
  for (uint particle = range.begin; particle < range.end && (isOnFloor || isAtSolid); ++particle) {
    vec3 point = positionOf(args.particles, particle);
    uint solid = colliderCount(colliders);
    vec3 touched = vec3(point.x, floorLevel, point.z);
    float gap = point.y - floorLevel;
    if (isAtSolid) {
      NearestShape nearest = nearestCollider(colliders, point);
      if (nearest.distance < min(gap, reach)) {
        solid = nearest.index;
        gap = nearest.distance;
        touched = point - gap * colliderNormal(colliders, solid, point);
      }
    }
    if (gap < reach) markWetPoint(args, solid, touched);
  }
}
KERNEL(markWet, MarkWetArgs, 10)

struct ReadWetnessArgs {
  WetMap map;
  Shapes solids;
  Vec3s points;
  Floats wetness;
  uint solid;
};

inline void readWetness(IN(ReadWetnessArgs) args, uint item) {
  args.wetness.at[item] = wetnessOfSolid(args.map, args.solids, args.solid, args.points.at[item]);
}
KERNEL(readWetness, ReadWetnessArgs, 100)

END_KERNELS

#endif
