// Particles and bricks in metres, laid out as include/meniscus/live.h has them.
#ifndef MENISCUS_SIM_GEOMETRY_KERNELS_H
#define MENISCUS_SIM_GEOMETRY_KERNELS_H

#include "surface/field.h"
#include "whitewater/diffuse_particles.h"

BEGIN_KERNELS

const uint liquidKind = 3u;

struct PackedPoint {
  vec3 position;
  vec3 velocity;
  float radius;
  uint kind;
};
BUFFER(PackedPoints, PackedPoint)

struct PackedBrick {
  vec3 corner;
  int slot;
};
BUFFER(PackedBricks, PackedBrick)

struct PackPointsArgs {
  DiffuseParticles source;  ///< For liquid, only its particles.
  PackedPoints points;
  vec3 zero;
  float cell;
  uint isLiquid;
};

inline void packPoint(IN(PackPointsArgs) args, uint particle) {
  const float volumeOfBall = 4.18879f;
  IN(Particles) particles = args.source.particles;
  bool isLiquid = args.isLiquid != 0u;
  float radius = isLiquid ? pow(shareOf(particles, particle) / (particlesPerCell * volumeOfBall), 1.0f / 3.0f)
                          : args.source.size.at[particle];
  PackedPoint point = {args.cell * positionOf(particles, particle) + args.zero,
                       args.cell * velocityOf(particles, particle), args.cell * radius,
                       isLiquid ? liquidKind : args.source.kind.at[particle]};
  args.points.at[particle] = point;
}
KERNEL(packPoint, PackPointsArgs, 12)

struct PackBricksArgs {
  Field field;
  PackedBricks bricks;
  vec3 zero;
  float cell;
};

inline void packBrick(IN(PackBricksArgs) args, uint item) {
  uint brick = item + 8u;  // Past those of slot 0.
  uint slot = args.field.slots.at[brick];
  int plain = args.field.isFull.at[brick] != 0u ? -2 : -1;
  PackedBrick found = {args.cell * vec3(placeOfBrick(args.field, brick) * cellsPerBrick) + args.zero,
                       slot < args.field.slots.at[brick + 1u] ? int(slot) : plain};
  if (!isBrickInDomain(args.field, brick)) found.slot = -1;
  args.bricks.at[item] = found;
}
KERNEL(packBrick, PackBricksArgs, 8)

END_KERNELS

#endif
