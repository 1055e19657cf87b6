// Measurements of the liquid, in cell units.
#ifndef MENISCUS_LIQUID_PROBES_PROBE_KERNELS_H
#define MENISCUS_LIQUID_PROBES_PROBE_KERNELS_H

#include "liquid/adaptive/pieces.h"
#include "liquid/level_set/free_surface.h"
#include "liquid/particles/particles.h"
#include "liquid/pressure/pressure_field.h"
#include "liquid/volume_units.h"

BEGIN_KERNELS

// A tally is a partial sum over the particles in one layer of a tile.

struct TallyMotionArgs {
  Particles particles;
  Bins bins;
  Floats squaredSpeeds;
  Floats potentials;
  vec3 gravity;
  vec3 datum;  ///< Where the potential is zero.
};

inline void tallyMotion(IN(TallyMotionArgs) args, uint tally) {
  float squaredSpeeds = 0.0f;
  float potential = 0.0f;
  ParticleRange range = particlesOfLayer(args.bins, tally);
  for (uint particle = range.begin; particle < range.end; ++particle) {
    vec3 velocity = velocityOf(args.particles, particle);
    float share = shareOf(args.particles, particle);
    squaredSpeeds += share * dot(velocity, velocity);
    potential -= share * dot(args.gravity, positionOf(args.particles, particle) - args.datum);
  }
  args.squaredSpeeds.at[tally] = squaredSpeeds;
  args.potentials.at[tally] = potential;
}
KERNEL(tallyMotion, TallyMotionArgs, 100)

struct TallyInShapeArgs {
  Particles particles;
  Bins bins;
  Shapes shapes;
  Floats counts;
  uint shape;
  Bounds domain;
};

inline void tallyInShape(IN(TallyInShapeArgs) args, uint tally) {
  float inside = 0.0f;
  ParticleRange range = particlesOfLayer(args.bins, tally);
  for (uint particle = range.begin; particle < range.end; ++particle) {
    vec3 position = positionOf(args.particles, particle);
    float gap = distanceToShape(args.shapes, args.shape, position);
    uint pieces = uint(wholeParticlesIn(args.particles, particle));
    if (pieces < 2u || abs(gap) > 0.5f) {
      if (gap < 0.0f) inside += shareOf(args.particles, particle);
      continue;
    }
    vec3 reach = reachOfPieces(args.particles, particle, args.domain);
    for (uint piece = 0u; piece < pieces; ++piece) {
      if (distanceToShape(args.shapes, args.shape, position + reach * placeOfPiece(pieces, piece)) < 0.0f)
        inside += 1.0f;
    }
  }
  args.counts.at[tally] = inside;
}
KERNEL(tallyInShape, TallyInShapeArgs, 500)

struct SumVolumeArgs {
  Particles particles;
  Bins bins;
  Uints sum;
};

inline void sumVolume(IN(SumVolumeArgs) args, uint tally) {
  uint units = 0u;
  ParticleRange range = particlesOfLayer(args.bins, tally);
  for (uint particle = range.begin; particle < range.end; ++particle)
    units += volumeUnitsOf(shareOf(args.particles, particle));
  atomicAddWide(args.sum, units);
}
KERNEL(sumVolume, SumVolumeArgs, 100)

const uint slicesPerCell = 8u;

struct SliceColumnArgs {
  CutFields cut;
  Floats fraction;
  Floats depths;
  vec3 point;  ///< The lowest.
};

/// The liquid in one thin slice of the vertical through a point, as a wave gauge would find it.
inline void sliceColumn(IN(SliceColumnArgs) args, uint slice) {
  float thickness = 1.0f / float(slicesPerCell);
  vec3 point = args.point + vec3(0.0f, (float(slice) + 0.5f) * thickness, 0.0f);
  IN(ColliderSet) colliders = args.cut.container.colliders;
  bool isOpen =
      point.y < args.cut.container.domain.high.y &&
      depthInColliders(colliders, collidersNear(colliders, point, allColliders), point) < colliderSkin;
  args.depths.at[slice] = isOpen ? thickness * sampleOwnSide(args.cut, args.fraction, point) : 0.0f;
}
KERNEL(sliceColumn, SliceColumnArgs, 30)

struct FindFloorDepthsArgs {
  Grid grid;
  Floats fraction;
  Uints slots;  ///< The tiles', in order.
  Floats depths;
  CellRegion domain;
};

/// For one x of a tile, the deepest that a cell on the floor lies under the surface.
inline void findFloorDepths(IN(FindFloorDepthsArgs) args, uint item) {
  ivec3 cell = cellAt(args.grid, args.slots.at[item / rowLength] * tileCells + item % rowLength);
  bool isOnFloor = tileOf(cell).y == tileOf(args.domain.low).y;
  cell.y = args.domain.low.y;
  float fullest = 0.0f;
  for (int z = 0; z < tileSide && isOnFloor; ++z, ++cell.z) {
    if (isInRegion(args.domain, cell)) fullest = max(fullest, args.fraction.at[cellIndex(args.grid, cell)]);
  }
  args.depths.at[item] = depthAt(fullest);
}
KERNEL(findFloorDepths, FindFloorDepthsArgs, 100)

struct SamplePressureArgs {
  PressureField field;
  Floats result;
  vec3 point;
};

/// A probe on a solid's side reads the liquid that touches it there.
inline void samplePressure(IN(SamplePressureArgs) args, uint item) {
  IN(ColliderSet) colliders = args.field.cut.container.colliders;
  ColliderHit wall =
      nearestThinWall(colliders, collidersNear(colliders, args.point, thinColliders), args.point, 1.0f);
  vec3 eye = args.point + max(2.0f * colliderSkin - wall.distance, 0.0f) * wall.normal;
  args.result.at[item] = pressureAt(args.field, args.point, eye).pressure;
}
KERNEL(samplePressure, SamplePressureArgs, 50)

struct SampleVelocityArgs {
  CutFields cut;
  Particles particles;
  Bins bins;
  Floats fraction;
  Floats result;  ///< The velocity, and then 1 in liquid or 0 in air.
  vec3 point;
};

/// The mean of the particles within a cell of the point and on its side of thin walls, the nearest counting
/// most.
inline void sampleVelocity(IN(SampleVelocityArgs) args, uint item) {
  IN(ColliderSet) colliders = args.cut.container.colliders;
  ColliderList walls = collidersNear(colliders, args.point, thinColliders);
  vec4 sum = vec4(0.0f);
  for (uint neighbour = 0u; neighbour < 27u; ++neighbour) {
    ParticleRange range =
        particlesIn(args.bins, ivec3(floor(args.point)) - 1 + cellOfBox(ivec3(3), neighbour));
    for (uint particle = range.begin; particle < range.end; ++particle) {
      vec3 position = positionOf(args.particles, particle);
      if (firstHitBetween(colliders, walls, args.point, position).distance < farAway) continue;
      vec3 nearness = max(1.0f - abs(position - args.point), vec3(0.0f));
      sum += shareOf(args.particles, particle) * nearness.x * nearness.y * nearness.z *
             vec4(velocityOf(args.particles, particle), 1.0f);
    }
  }
  bool isWet = sum.w > 0.0f && sampleOwnSide(args.cut, args.fraction, args.point) > surfaceFraction;
  for (int i = 0; i < 4; ++i) args.result.at[item + uint(i)] = isWet ? sum[i] / sum.w : 0.0f;
}
KERNEL(sampleVelocity, SampleVelocityArgs, 2000)

struct SumWallPressureArgs {
  PressureField field;
  Uints slots;  ///< The tiles', in order.
  Floats forces;
  int axis;
  float plane;
};

/// On one strip of a wall within a tile, half a cell wide. Solids that stand against it keep the liquid off.
inline void sumWallPressure(IN(SumWallPressureArgs) args, uint strip) {
  IN(Container) container = args.field.cut.container;
  Bounds room = growBounds(container.domain, -2.0f * colliderSkin);
  int along = (args.axis + 1) % 3;
  int across = (args.axis + 2) % 3;
  vec3 corner = vec3(cellAt(args.field.cut.grid, args.slots.at[strip / 16u] * tileCells));
  float depth = clamp(args.plane, room.low[args.axis], room.high[args.axis]) - corner[args.axis];
  corner[across] += 0.5f * float(strip % 16u);
  float force = 0.0f;
  for (int piece = 0; piece < 16 && depth >= 0.0f && depth < float(tileSide);
       ++piece, corner[along] += 0.5f) {
    vec3 low = max(corner, container.domain.low);
    vec3 size = min(corner + 0.5f, container.domain.high) - low;
    if (size[along] <= 0.0f || size[across] <= 0.0f) continue;
    vec3 point = low + 0.5f * size;
    point[args.axis] = args.plane;
    vec3 eye = clamp(point, room.low, room.high);
    if (nearestThickCollider(container.colliders, eye).distance > 0.0f)
      force += size[along] * size[across] * pressureAt(args.field, point, eye).pressure;
  }
  args.forces.at[strip] = force;
}
KERNEL(sumWallPressure, SumWallPressureArgs, 500)

END_KERNELS

#endif
