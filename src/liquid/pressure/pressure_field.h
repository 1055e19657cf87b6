// The pressure at any point, from the cells' values.
#ifndef MENISCUS_LIQUID_PRESSURE_PRESSURE_FIELD_H
#define MENISCUS_LIQUID_PRESSURE_PRESSURE_FIELD_H

#include "liquid/thin_walls/visibility.h"
#include "liquid/transfer/spline.h"

BEGIN_KERNELS

/// How many cells from its eye `pressureAt` may read.
const int pressureReach = 3;

struct PressureField {
  CutFields cut;
  Floats pressure;
  Floats diagonal;  ///< Not zero in the cells that have pressure.
  Floats fraction;
  Floats pockets;  ///< Not zero in trapped air; read if hasPockets.
  vec3 gravity;
  uint hasPockets;
};

struct PressureSample {
  float pressure;
  vec3 toCells;   ///< To the mean of the centres that were read.
  float wetness;  ///< 0 in air, and 1 in liquid.
  float trust;    ///< 1 unless it was read from slivers, whose pressure is mostly noise.
  float air;      ///< The pressure of trapped air beside the point, which `pressure` includes.
};
BUFFER(PressureSamples, PressureSample)

/// Interpolates between the liquid cells that can be seen from `eye`, which is at or beside the point. A
/// hydrostatic term carries their values out to a wall or the surface, and cancels where all eight are
/// liquid.
OUT_OF_LINE PressureSample pressureAt(IN(PressureField) field, vec3 point, vec3 eye) {
  IN(Grid) grid = field.cut.grid;
  PressureSample found = {0.0f, vec3(0.0f), 0.0f, 1.0f, 0.0f};

  uint own = cellIndex(grid, ivec3(floor(eye)));
  bool isNearLiquid = false;
  for (uint other = 0u; other < 27u && !isNearLiquid; ++other)
    isNearLiquid = cellValue(grid, field.diagonal, own, cellOfBox(ivec3(3), other) - 1) != 0.0f;
  if (!isNearLiquid) return found;

  Visibility view = visibilityAt(field.cut, eye);
  if (!isSeenFrom(view, view.home)) return found;
  // In a corner of a thin solid, all eight cells around the eye may be hidden.
  vec3 base = clamp(floor(eye - 0.5f), vec3(view.home - 1), vec3(view.home));
  uint first = cellIndex(grid, ivec3(base));
  float sum = 0.0f;
  float wet = 0.0f;
  float wetAtAll = 0.0f;
  vec2 fraction = vec2(0.0f, 1e-20f);
  for (int corner = 0; corner < 8; ++corner) {
    ivec3 cell = ivec3(base) + cornerOfCube(corner);
    if (!isSeenFrom(view, cell)) continue;
    uint index = neighbourOf(grid, first, cornerOfCube(corner));
    float weight = cornerWeight(corner, clamp(point - 0.5f - base, 0.0f, 1.0f)) + 1e-6f;
    fraction += weight * field.cut.openShare.at[index] * vec2(field.fraction.at[index], 1.0f);
    if (field.diagonal.at[index] == 0.0f) continue;
    if (field.hasPockets != 0u && field.pockets.at[index] != 0.0f) {
      found.air = field.pressure.at[index];
      continue;
    }
    wetAtAll += weight;
    weight *= min(field.diagonal.at[index] * field.diagonal.at[index], 1.0f);
    sum += weight * field.pressure.at[index];
    found.toCells += weight * (cellCentre(cell) - point);
    wet += weight;
  }
  found.pressure = found.air;
  if (wet == 0.0f) return found;
  found.toCells /= wet;
  found.trust = wet / wetAtAll;
  float mean = sum / wet - found.air;
  // The fraction is 0.5 at the surface, and this much less a third of a cell above it.
  found.wetness = smoothstep(0.2f, 0.35f, fraction.x / fraction.y);
  // Above the surface the hydrostatic term alone would read as suction. Real suction it may deepen.
  found.pressure += found.wetness * max(mean - dot(field.gravity, found.toCells), 2.0f * min(mean, 0.0f));
  return found;
}

/// What a flat layer of unit depth adds to the density of a cell this far from it.
inline float fractionWeightAcross(float offset) {
  return (4.0f * splineWeight(offset) + splineWeight(offset - 0.5f) + splineWeight(offset + 0.5f)) / 6.0f;
}

/// The weight on a surface of a puddle that is too shallow to hold a cell with pressure.
OUT_OF_LINE float pressureOfPuddle(IN(PressureField) field, vec3 eye, vec3 normal) {
  IN(Grid) grid = field.cut.grid;
  float pull = -dot(field.gravity, normal);

  if (pull <= 0.0f || field.fraction.at[cellIndex(grid, ivec3(floor(eye + 0.5f * normal)))] == 0.0f)
    return 0.0f;
  Visibility view = visibilityAt(field.cut, eye);
  // The least, so that liquid beside the surface does not count.
  float depth = farAway;
  for (int corner = 0; corner < 8; ++corner) {
    ivec3 cell = ivec3(floor(eye - 0.5f)) + cornerOfCube(corner);
    float height = dot(cellCentre(cell) - eye, normal);
    if (height < 0.0f || height > 1.0f || !isSeenFrom(view, cell)) continue;
    uint index = cellIndex(grid, cell);
    float density = field.fraction.at[index] * field.cut.openShare.at[index];
    float found = 0.5f;
    for (int pass = 0; pass < 2; ++pass)
      found = min(density / fractionWeightAcross(height - 0.5f * found), 1.0f);
    depth = min(depth, found);
  }
  return depth < farAway ? pull * depth : 0.0f;
}

END_KERNELS

#endif
