// The shaped kernels of the particles in sheets and spray, and how they are stored.
//
// An ellipsoid adds weight · (1 − q)³ to the density, where q is its quadratic form of the offset from
// its centre. Ellipsoids keep their particles' order, so the particles' bins find them too.
#if defined(MENISCUS_SURFACE_ELLIPSOIDS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_SURFACE_ELLIPSOIDS_H
#undef MENISCUS_SURFACE_ELLIPSOIDS_H
#else
#define MENISCUS_SURFACE_ELLIPSOIDS_H
#endif

#include "kernel/lanes.h"
#include "surface/eigensolve.h"
#include "surface/particle_runs.h"

BEGIN_LANE_KERNELS

/// In cells. The integral of the kernel is this times the product of its radii.
const float kernelIntegral = 64.0f * pi / 315.0f;
const float longestRadius = 2.4f;
/// No ellipsoid reaches further than this from its particle along any axis.
const float ellipsoidReach = 3.15f;

// The streams of Ellipsoids. The first three are vectors.
const uint centreStream = 0u;
const uint diagonalStream = 3u;
const uint acrossStream = 6u;
const uint extentStream = 9u;       ///< Half the sides of the bounding box; a vector too.
const uint trueWeightStream = 12u;  ///< The weight that gives the particle's own volume.
const uint leastPeakStream = 13u;   ///< The density that its centre needs to be resolved; 0 for a drop.
const uint drawnWeightStream = 14u;
const uint ellipsoidStreams = 15u;

struct Ellipsoids {
  Floats thinShare;  ///< By particle: how much of a whole one is an ellipsoid, and not of the body.
  Uints slots;       ///< By particle: the ellipsoids before its own. It has none if the next entry is equal.
  Floats streams;    ///< Stream s of ellipsoid e is at s * stride + e.
  uint stride;
  uint unused;
};

inline uint placeIn(IN(Ellipsoids) ellipsoids, uint stream, uint slot) {
  return stream * ellipsoids.stride + slot;
}

inline vec3 vectorOf(IN(Ellipsoids) ellipsoids, uint stream, uint slot) {
  return loadVector(ellipsoids.streams, ellipsoids.stride, placeIn(ellipsoids, stream, slot));
}

inline void setVector(IN(Ellipsoids) ellipsoids, uint stream, uint slot, vec3 value) {
  storeVector(ellipsoids.streams, ellipsoids.stride, placeIn(ellipsoids, stream, slot), value);
}

inline FloatN kernelOfForm(FloatN form) {
  FloatN closeness = max(1.0f - form, FloatN(0.0f));
  return closeness * closeness * closeness;
}

inline float sumOfLanes(FloatN value) {
#ifdef MENISCUS_SIMD
  return simd::GetLane(simd::SumOfLanes(LaneTag(), value.lanes));
#else
  return value;
#endif
}

/// The sum of all the ellipsoids, with the weights of one stream. Lanes are ellipsoids.
inline float thinDensityAt(IN(Ellipsoids) ellipsoids, IN(Bins) bins, uint weightStream, vec3 point) {
  FloatN density = 0.0f;
  Runs runs = runsBetween(point - ellipsoidReach, point + ellipsoidReach);
  while (nextRun(bins, runs)) {
    uint end = ellipsoids.slots.at[runs.range.end];
    for (uint slot = ellipsoids.slots.at[runs.range.begin]; slot < end; slot += laneCount) {
      FloatN offset[3];
      UNROLL for (uint axis = 0u; axis < 3u; ++axis) {
        offset[axis] = point[axis] - load(ellipsoids.streams, placeIn(ellipsoids, centreStream + axis, slot));
      }
      FloatN form = 0.0f;
      UNROLL for (uint axis = 0u; axis < 3u; ++axis) {
        FloatN diagonal = load(ellipsoids.streams, placeIn(ellipsoids, diagonalStream + axis, slot));
        FloatN across = load(ellipsoids.streams, placeIn(ellipsoids, acrossStream + (axis + 2u) % 3u, slot));
        form += offset[axis] * (diagonal * offset[axis] + 2.0f * across * offset[(axis + 1u) % 3u]);
      }
      FloatN weight = load(ellipsoids.streams, placeIn(ellipsoids, weightStream, slot));
      density += where(laneNumber() < float(end - slot), weight * kernelOfForm(form), FloatN(0.0f));
    }
  }
  return sumOfLanes(density);
}

END_LANE_KERNELS

#endif
