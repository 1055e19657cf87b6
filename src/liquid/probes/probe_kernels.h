// Measurements of the liquid, in cell units.
#ifndef MENISCUS_LIQUID_PROBES_PROBE_KERNELS_H
#define MENISCUS_LIQUID_PROBES_PROBE_KERNELS_H

#include "liquid/boundary/container.h"
#include "liquid/level_set/free_surface.h"
#include "liquid/particles/particles.h"
#include "liquid/volume_units.h"

BEGIN_KERNELS

/// A tally is a partial sum over this many particles.
const uint particlesPerTally = 64u;

struct TallyMotionArgs {
  Particles particles;
  Floats squaredSpeeds;
  Floats potentials;
  vec3 gravity;
  uint count;
};

inline void tallyMotion(IN(TallyMotionArgs) args, uint tally) {
  float squaredSpeeds = 0.0f;
  float potential = 0.0f;
  uint end = min((tally + 1u) * particlesPerTally, args.count);
  for (uint particle = tally * particlesPerTally; particle < end; ++particle) {
    vec3 velocity = velocityOf(args.particles, particle);
    float share = shareOf(args.particles, particle);
    squaredSpeeds += share * dot(velocity, velocity);
    potential -= share * dot(args.gravity, positionOf(args.particles, particle));
  }
  args.squaredSpeeds.at[tally] = squaredSpeeds;
  args.potentials.at[tally] = potential;
}
KERNEL(tallyMotion, TallyMotionArgs, 100)

struct TallyInShapeArgs {
  Particles particles;
  Shapes shapes;
  Floats counts;
  uint shape;
  uint count;
};

inline void tallyInShape(IN(TallyInShapeArgs) args, uint tally) {
  float inside = 0.0f;
  uint end = min((tally + 1u) * particlesPerTally, args.count);
  for (uint particle = tally * particlesPerTally; particle < end; ++particle) {
    if (distanceToShape(args.shapes, args.shape, positionOf(args.particles, particle)) < 0.0f)
      inside += shareOf(args.particles, particle);
  }
  args.counts.at[tally] = inside;
}
KERNEL(tallyInShape, TallyInShapeArgs, 500)

struct SumVolumeArgs {
  Particles particles;
  Uints sum;
  uint count;
};

inline void sumVolume(IN(SumVolumeArgs) args, uint tally) {
  uint units = 0u;
  uint end = min((tally + 1u) * particlesPerTally, args.count);
  for (uint particle = tally * particlesPerTally; particle < end; ++particle)
    units += volumeUnitsOf(shareOf(args.particles, particle));
  atomicAddWide(args.sum, units);
}
KERNEL(sumVolume, SumVolumeArgs, 100)

const uint slicesPerCell = 8u;

struct SliceColumnArgs {
  Grid grid;
  Container container;
  Floats fraction;
  Floats depths;
  vec3 point;
};

/// The liquid in one thin slice of the vertical through a point, as a wave gauge would find it.
inline void sliceColumn(IN(SliceColumnArgs) args, uint slice) {
  float thickness = 1.0f / float(slicesPerCell);
  vec3 point = vec3(args.point.x, (float(slice) + 0.5f) * thickness, args.point.z);
  bool isOpen =
      point.y < args.container.extent.y && nearestCollider(args.container.colliders, point).distance > -0.01f;
  args.depths.at[slice] = isOpen ? thickness * sampleCells(args.grid, args.fraction, point) : 0.0f;
}
KERNEL(sliceColumn, SliceColumnArgs, 30)

struct FindFloorDepthsArgs {
  Grid grid;
  Floats fraction;
  Floats depths;
  int width;
};

/// For one x, the deepest that a cell on the floor lies under the surface.
inline void findFloorDepths(IN(FindFloorDepthsArgs) args, uint x) {
  float fullest = 0.0f;
  bool isStored = isInBox(args.grid.size, ivec3(x, 0, 0) - args.grid.low);
  for (int z = 0; z < args.width && isStored; ++z)
    fullest = max(fullest, args.fraction.at[cellIndex(args.grid, ivec3(x, 0, z))]);
  args.depths.at[x] = depthAt(fullest);
}
KERNEL(findFloorDepths, FindFloorDepthsArgs, 100)

struct SamplePressureArgs {
  Grid grid;
  Floats pressure;
  Floats diagonal;
  Floats result;
  vec3 point;
  vec3 gravity;
};

/// Interpolates between liquid cells only. The hydrostatic term carries their values out to a wall or
/// the surface, and cancels where all eight are liquid.
inline void samplePressure(IN(SamplePressureArgs) args, uint item) {
  vec3 base = floor(args.point - 0.5f);
  float sum = 0.0f;
  float wetWeight = 0.0f;
  for (int corner = 0; corner < 8; ++corner) {
    ivec3 cell = ivec3(base) + cornerOfCube(corner);
    uint index = cellIndex(args.grid, cell);
    if (args.diagonal.at[index] == 0.0f) continue;
    float weight = cornerWeight(corner, args.point - 0.5f - base);
    float pressure = args.pressure.at[index];
    float carried = pressure + dot(args.gravity, args.point - cellCentre(cell));
    sum += weight * carried;
    wetWeight += weight;
  }
  float pressure = sum / max(wetWeight, 1e-6f);
  // Above the surface the hydrostatic term alone would read as suction.
  args.result.at[item] = wetWeight < 0.999f ? max(pressure, 0.0f) : pressure;
}
KERNEL(samplePressure, SamplePressureArgs, 50)

END_KERNELS

#endif
