// Where whitewater is born, after the potentials of Ihmsen et al. 2012, "Unified spray, foam and air bubbles
// for particle-based fluids". The paper sums over a particle's neighbours; here the sums are over a cell's.
//
// Air is trapped along lines, where liquid meets liquid. Along a plunging jet its rate grows as about the
// square of the speed above inception (Chanson 2009). That speed is physical and the rate is for each length
// of the line, so neither depends on the cell.
#ifndef MENISCUS_WHITEWATER_POTENTIALS_H
#define MENISCUS_WHITEWATER_POTENTIALS_H

#include "whitewater/flow.h"

BEGIN_KERNELS

/// The cross-section that a full cell gives off, in cells² a second.
struct Potentials {
  float trappedAir;
  float crest;
};

inline float rampBetween(float low, float high, float value) {
  return clamp((value - low) / (high - low), 0.0f, 1.0f);
}

inline vec3 cellVelocity(IN(Flow) flow, uint cell) {
  return vectorAtCentre(flow.cut.grid, flow.velocity, cell);
}

inline float fractionBeside(IN(Flow) flow, uint cell, ivec3 offset) {
  return cellValue(flow.cut.grid, flow.fraction, cell, offset);
}

inline float openAreaOfSide(IN(Flow) flow, uint cell, int axis, int side) {
  return faceValue(flow.cut.grid, flow.cut.openArea, axis, cell, side * axisStep(axis));
}

/// A neighbour's relative speed counts twice if it comes head-on, once if it passes, and not if it leaves.
inline float collisionSpeed(IN(Flow) flow, uint cell, vec3 velocity) {
  float sum = 0.0f;
  for (int side = 0; side < 6; ++side) {
    int axis = side >> 1;
    bool isAbove = (side & 1) != 0;
    uint other = neighbourOf(flow.cut.grid, cell, acrossFace(axis, side & 1));
    float contact = openAreaOfSide(flow, cell, axis, side & 1) * min(flow.fraction.at[other], 1.0f);
    vec3 relative = cellVelocity(flow, other) - velocity;
    sum += contact * (length(relative) - (isAbove ? relative[axis] : -relative[axis]));
  }
  return sum;
}

/// The sum of the level set's principal curvatures, positive on a drop, if the liquid moves out through it.
inline float advancingCurvature(IN(Flow) flow, uint cell, vec3 heading) {
  const float leastAlignment = 0.6f;  // The paper's.

  vec3 slope;
  vec3 bend;
  vec3 twist;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    float low = fractionBeside(flow, cell, -axisStep(axis));
    float high = fractionBeside(flow, cell, axisStep(axis));
    slope[axis] = 0.5f * (high - low);
    bend[axis] = low + high - 2.0f * flow.fraction.at[cell];
    ivec3 first = axisStep((axis + 1) % 3);
    ivec3 second = axisStep((axis + 2) % 3);
    twist[axis] =
        0.25f * (fractionBeside(flow, cell, first + second) + fractionBeside(flow, cell, -first - second) -
                 fractionBeside(flow, cell, first - second) - fractionBeside(flow, cell, second - first));
  }
  float steepness = max(length(slope), 0.05f);
  vec3 normal = -slope / steepness;
  if (dot(normal, heading) < leastAlignment) return 0.0f;
  vec3 pairs = vec3(normal.y * normal.z, normal.z * normal.x, normal.x * normal.y);
  return (2.0f * dot(twist, pairs) - dot(bend, 1.0f - normal * normal)) / steepness;
}

inline bool touchesAir(IN(Flow) flow, uint cell) {
  const float airyFraction = 0.7f;  // Uneven particles leave the bulk above this.
  bool isAiry = flow.fraction.at[cell] < airyFraction;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    UNROLL for (int side = 0; side < 2; ++side) {
      isAiry = isAiry || (fractionBeside(flow, cell, acrossFace(axis, side)) < airyFraction &&
                          openAreaOfSide(flow, cell, axis, side) > 0.0f);
    }
  }
  return isAiry;
}

/// The two factors are chosen by eye.
inline Potentials potentialsAt(IN(Flow) flow, uint cell, float inceptionSpeed, float metre) {
  Potentials potentials = {0.0f, 0.0f};
  if (!touchesAir(flow, cell)) return potentials;
  vec3 velocity = cellVelocity(flow, cell);
  float excess = max(collisionSpeed(flow, cell, velocity) - inceptionSpeed, 0.0f);
  potentials.trappedAir = 0.5f * excess * min(excess / (2.0f * metre), 1.0f);

  // Air tears drops only from fast liquid.
  float speed = length(velocity);
  float tearing = speed - 4.0f * inceptionSpeed;
  if (tearing > 0.0f)
    potentials.crest =
        0.03f * tearing * rampBetween(0.4f, 1.5f, advancingCurvature(flow, cell, velocity / speed));
  return potentials;
}

END_KERNELS

#endif
