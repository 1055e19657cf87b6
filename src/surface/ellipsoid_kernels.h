// Which particles are too thinly spread for the solver's level set, and the ellipsoid of each.
//
// After Yu and Turk 2010: an ellipsoid takes its axes from the weighted covariance of the particles around
// it, its radii are capped, its weight is divided by their product so that it holds one particle's volume,
// and its centre moves towards the neighbours' mean. The simulation never sees that move.
//
// The field's nodes are half a cell apart, which is also the thickness of a one-particle sheet and less
// than the width of a one-particle drop. So no radius is short enough to fall between nodes, and a lone
// particle is drawn on its nearest node, the one place where so small a drop can be round.
#if defined(MENISCUS_SURFACE_ELLIPSOID_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_SURFACE_ELLIPSOID_KERNELS_H
#undef MENISCUS_SURFACE_ELLIPSOID_KERNELS_H
#else
#define MENISCUS_SURFACE_ELLIPSOID_KERNELS_H
#endif

#include "kernel/flags.h"
#include "liquid/boundary/container.h"
#include "surface/ellipsoids.h"
#include "surface/liquid_view.h"

BEGIN_LANE_KERNELS

const float neighbourRadius = 2.5f;
const float shortestRadius = 0.9f;
/// A drop on a node reaches no other.
const float dropRadius = 1.0f / nodesPerCell;

/// The smoothed fraction about a cell below a flat surface, and in the middle of anything thin.
inline float nearbyPeak(IN(LiquidView) liquid, vec3 point) {
  SmoothFraction here = smoothFractionAt(liquid, clampToCells(liquid, point));
  return max(here.value, smoothFractionAt(liquid, clampToCells(liquid, point + 2.0f * here.gradient)).value);
}

struct FindThinParticlesArgs {
  LiquidView liquid;

  Ellipsoids ellipsoids;  ///< Its slots get a 1 for each thin particle, to be scanned.
};

inline void findThinParticles(IN(FindThinParticlesArgs) args, uint particle) {
  vec3 point = clampToCells(args.liquid, positionOf(args.liquid.particles, particle));
  bool isDeep = args.liquid.fraction.at[args.liquid.particles.cell.at[particle]] > 0.9f;
  // The peaks of sheets 1 and 1.75 cells thick: the level set loses all of one, and 3 % of the other.
  float share = isDeep ? 0.0f : 1.0f - smoothstep(0.5f, 0.75f, nearbyPeak(args.liquid, point));
  args.ellipsoids.thinShare.at[particle] = share * shareOf(args.liquid.particles, particle);
  args.ellipsoids.slots.at[particle] = share > 0.0f ? 1u : 0u;
}

struct Neighbourhood {
  float weight;  ///< The particle itself gives 1.
  vec3 mean;     ///< From the particle.
  SymmetricMatrix covariance;
};

/// Lanes are neighbours.
inline Neighbourhood neighbourhoodOf(IN(LiquidView) liquid, vec3 point) {
  FloatN total = 0.0f;
  FloatN sums[9] = {0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
  Runs runs = runsBetween(point - neighbourRadius, point + neighbourRadius);
  while (nextRun(liquid.bins, runs)) {
    for (uint other = runs.range.begin; other < runs.range.end; other += laneCount) {
      MaskN isInRun = laneNumber() < float(runs.range.end - other);
      FloatN offset[3];
      FloatN squared = 0.0f;
      UNROLL for (uint axis = 0u; axis < 3u; ++axis) {
        FloatN position = load(liquid.particles.offset, axis * liquid.particles.stride + other);
        offset[axis] = where(isInRun, position - (point[axis] - runs.corner[axis]), FloatN(neighbourRadius));
        squared += offset[axis] * offset[axis];
      }
      FloatN closeness = max(1.0f - squared * (1.0f / (neighbourRadius * neighbourRadius)), FloatN(0.0f));
      FloatN weight = closeness * closeness;
      total += weight;
      UNROLL for (uint axis = 0u; axis < 3u; ++axis) {
        FloatN moment = weight * offset[axis];
        sums[axis] += moment;
        sums[3u + axis] += moment * offset[axis];
        sums[6u + (axis + 2u) % 3u] += moment * offset[(axis + 1u) % 3u];
      }
    }
  }
  Neighbourhood around;
  around.weight = max(sumOfLanes(total), 1.0f);
  UNROLL for (int axis = 0; axis < 3; ++axis) around.mean[axis] = sumOfLanes(sums[axis]) / around.weight;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    around.covariance.diagonal[axis] =
        sumOfLanes(sums[3 + axis]) / around.weight - around.mean[axis] * around.mean[axis];
    around.covariance.across[axis] = sumOfLanes(sums[6 + axis]) / around.weight -
                                     around.mean[(axis + 1) % 3] * around.mean[(axis + 2) % 3];
  }
  return around;
}

struct Ellipsoid {
  vec3 centre;
  mat3 axes;
  vec3 radii;
  float volume;  ///< In cells, with any part that lies in a solid.
  float leastPeak;
};

/// Draws an ellipsoid that nearly touches a wall onto it, so that a film leaves no air beneath it.
inline void settleOnWall(INOUT(Ellipsoid) ellipsoid, float gap, vec3 normal) {
  float newGap = gap * smoothstep(0.35f, 0.85f, gap);
  ellipsoid.centre -= max(gap - newGap, 0.0f) * normal;
  ellipsoid.volume *= 2.0f - smoothstep(0.0f, 0.6f, newGap);
}

inline void settleOnContainer(INOUT(Ellipsoid) ellipsoid, IN(Container) container) {
  Bounds walls = wallsOf(container);
  for (int axis = 0; axis < 3; ++axis) {
    float toLow = ellipsoid.centre[axis] - walls.low[axis];
    float toHigh = walls.high[axis] - ellipsoid.centre[axis];
    vec3 normal = vec3(0.0f);
    normal[axis] = toLow < toHigh ? 1.0f : -1.0f;
    settleOnWall(ellipsoid, min(toLow, toHigh), normal);
  }
  ColliderSample solid = sampleCollider(container.colliders, allColliders, ellipsoid.centre, 1.0f);
  if (solid.distance < 1.0f) settleOnWall(ellipsoid, solid.distance, solid.normal);
}

/// The peak at which a sheet of these kernels, or a thread, is just wide enough to hold together between
/// nodes: they can miss the middle of one by 0.25 cells, and of the other by 0.35.
inline float leastPeakOf(float shortest, float middle) {
  float halfWidth = mix(0.44f, 0.35f, smoothstep(0.0f, 0.6f, middle - shortest));
  float closeness = 1.0f - halfWidth * halfWidth / (shortest * shortest);
  return 0.5f / (closeness * closeness * closeness * closeness);
}

inline Ellipsoid ellipsoidAt(IN(LiquidView) liquid, IN(Container) container, vec3 point) {
  const float squaredRadiusPerVariance = 11.0f;  // The kernel then has its neighbourhood's variance.
  Neighbourhood around = neighbourhoodOf(liquid, point);
  Eigensystem spread = eigensolve(around.covariance);
  vec3 radii =
      clamp(sqrt(squaredRadiusPerVariance * max(spread.values, 0.0f)), shortestRadius, longestRadius);
  float shortest = min(radii.x, min(radii.y, radii.z));
  float middle = radii.x + radii.y + radii.z - shortest - max(radii.x, max(radii.y, radii.z));
  // Smoothing across a sheet flattens it, but along one it would draw the particles into clumps.
  vec3 smoothing =
      1.0f - 0.75f * smoothstep(shortestRadius, longestRadius, radii - shortest + shortestRadius);
  vec3 centre = point + spread.vectors * (smoothing * (around.mean * spread.vectors));
  Ellipsoid ellipsoid = {centre, spread.vectors, radii, 1.0f / particlesPerCell,
                         leastPeakOf(shortest, middle)};

  bool isAlone = around.weight < 3.5f;
  bool isAloof = length(around.mean) > 1.15f;  // The corner of a sheet is 1.03 from its neighbours' mean.
  bool isInMist = shortest > 2.1f && nearbyPeak(liquid, point) < 0.35f;
  bool isDrop = isAlone || isAloof || isInMist;
  if (isDrop) {
    ellipsoid.centre = point;
    ellipsoid.radii = vec3(dropRadius);
    ellipsoid.leastPeak = 0.0f;
  }
  settleOnContainer(ellipsoid, container);
  const float longestMove = ellipsoidReach - longestRadius;
  ellipsoid.centre = clamp(ellipsoid.centre, point - longestMove, point + longestMove);
  if (isDrop) ellipsoid.centre = floor(ellipsoid.centre * nodesPerCell + 0.5f) / nodesPerCell;
  return ellipsoid;
}

struct ShapeEllipsoidsArgs {
  LiquidView liquid;
  Container container;
  Ellipsoids ellipsoids;
  Field field;
  Uints isReached;  ///< By brick of the field. Zero on entry.
};

inline void markReachedBricks(IN(ShapeEllipsoidsArgs) args, vec3 low, vec3 high) {
  const float bricksPerCell = 1.0f / float(cellsPerBrick);
  ivec3 first = max(ivec3(floor(low * bricksPerCell)), args.field.low);
  ivec3 last = min(ivec3(floor(high * bricksPerCell)), args.field.high - 1);
  for (int z = first.z; z <= last.z; ++z) {
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        uint brick = brickAt(args.field, ivec3(x, y, z));
        if (brick >= 8u) raiseFlag(args.isReached, brick);
      }
    }
  }
}

inline void shapeEllipsoids(IN(ShapeEllipsoidsArgs) args, uint particle) {
  float share = args.ellipsoids.thinShare.at[particle];
  if (share == 0.0f) return;
  Ellipsoid ellipsoid = ellipsoidAt(args.liquid, args.container, positionOf(args.liquid.particles, particle));
  vec3 radii = ellipsoid.radii;
  SymmetricMatrix form = matrixOf(ellipsoid.axes, 1.0f / (radii * radii));
  vec3 extent = sqrt(matrixOf(ellipsoid.axes, radii * radii).diagonal);

  uint slot = args.ellipsoids.slots.at[particle];
  setVector(args.ellipsoids, centreStream, slot, ellipsoid.centre);
  setVector(args.ellipsoids, diagonalStream, slot, form.diagonal);
  setVector(args.ellipsoids, acrossStream, slot, form.across);
  setVector(args.ellipsoids, extentStream, slot, extent);
  args.ellipsoids.streams.at[placeIn(args.ellipsoids, trueWeightStream, slot)] =
      share * ellipsoid.volume / (kernelIntegral * radii.x * radii.y * radii.z);
  args.ellipsoids.streams.at[placeIn(args.ellipsoids, leastPeakStream, slot)] = ellipsoid.leastPeak;
  markReachedBricks(args, ellipsoid.centre - extent, ellipsoid.centre + extent);
}

#ifndef MENISCUS_SIMD
KERNEL(findThinParticles, FindThinParticlesArgs, 30)
SIMD_KERNEL(shapeEllipsoids, ShapeEllipsoidsArgs, 300)
#endif

END_LANE_KERNELS

#endif
