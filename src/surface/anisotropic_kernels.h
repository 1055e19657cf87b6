// The anisotropic field: where one density, of the body and the ellipsoids together, is one half.
//
// The body is the solver's liquid fraction, smoothed once more, which is flat at rest, encloses the right
// volume and runs on into solids. Thin particles are taken out of it and put back as ellipsoids, so liquid
// passes from one scale to the other with no seam and is never counted twice.
//
// Only a sheet too sparse for the field to resolve gains volume: it is drawn at the least width that holds.
#if defined(MENISCUS_SURFACE_ANISOTROPIC_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_SURFACE_ANISOTROPIC_KERNELS_H
#undef MENISCUS_SURFACE_ANISOTROPIC_KERNELS_H
#else
#define MENISCUS_SURFACE_ANISOTROPIC_KERNELS_H
#endif

#include "liquid/level_set/free_surface.h"
#include "liquid/transfer/spline.h"
#include "surface/ellipsoids.h"
#include "surface/liquid_view.h"

BEGIN_LANE_KERNELS

struct SeparateBodyArgs {
  LiquidView liquid;
  Ellipsoids ellipsoids;
  Uints rows;
  Floats bodyFraction;
};

inline FloatN weightOnFaces(FloatN offset) {
  return splineWeight(offset - 0.5f) + splineWeight(offset + 0.5f);
}

/// Takes back what measureFraction counted for the thin particles. Lanes are cells.
inline void separateBody(IN(SeparateBodyArgs) args, uint item) {
  const float reach = 2.0f;
  uint cell = cellOfItem(args.rows, item);
  vec3 centre = cellCentre(cellAt(args.liquid.grid, cell));
  FloatN thin = 0.0f;
  Runs runs = runsBetween(centre - reach, centre + reach + vec3(laneCount - 1u, 0, 0));
  while (nextRun(args.liquid.bins, runs)) {
    if (args.ellipsoids.slots.at[runs.range.begin] == args.ellipsoids.slots.at[runs.range.end]) continue;
    for (uint particle = runs.range.begin; particle < runs.range.end; ++particle) {
      float share = args.ellipsoids.thinShare.at[particle];
      vec3 offset = (centre - runs.corner) - offsetOf(args.liquid.particles, particle);
      if (share == 0.0f || max(abs(offset.y), abs(offset.z)) >= reach) continue;
      FloatN alongX = offset.x + laneNumber();
      FloatN y = splineWeight(offset.y);
      FloatN z = splineWeight(offset.z);
      thin += share * (weightOnFaces(alongX) * y * z +
                       splineWeight(alongX) * (weightOnFaces(offset.y) * z + y * weightOnFaces(offset.z)));
    }
  }
  FloatN whenFull = 6.0f * particlesPerCell * max(load(args.liquid.openShare, cell), FloatN(leastOpenShare));
  store(args.bodyFraction, cell, load(args.liquid.fraction, cell) - thin / whenFull);
}

struct ClearBodyArgs {
  Uints rows;
  Floats bodyFraction;
};

inline void clearBody(IN(ClearBodyArgs) args, uint item) {
  args.bodyFraction.at[cellOfItem(args.rows, item)] = 0.0f;
}

struct WeighEllipsoidsArgs {
  LiquidView body;
  Ellipsoids ellipsoids;
};

/// Like the division by density in Yu and Turk's sum, this also evens out the particles' clumping.
inline void weighEllipsoids(IN(WeighEllipsoidsArgs) args, uint slot) {
  const float largestGain = 8.0f;  // A sheet of one particle to a square cell needs 6.
  // A drop has one node. At a value of -2.39 among ones, interpolation encloses one particle's volume.
  const float dropGain = 42.0f;
  float lacking = args.ellipsoids.streams.at[placeIn(args.ellipsoids, leastPeakStream, slot)];
  float gain = lacking == 0.0f ? dropGain : 1.0f;
  vec3 centre = vectorOf(args.ellipsoids, centreStream, slot);
  // The body counts twice, so that particles just above it raise no pimples.
  if (lacking > 0.0f) lacking -= 2.0f * smoothFractionAt(args.body, clampToCells(args.body, centre)).value;
  if (lacking > 0.0f) {
    float density = thinDensityAt(args.ellipsoids, args.body.bins, trueWeightStream, centre);
    gain = clamp(lacking / max(density, 1e-6f), 1.0f, largestGain);
  }
  args.ellipsoids.streams.at[placeIn(args.ellipsoids, drawnWeightStream, slot)] =
      gain * args.ellipsoids.streams.at[placeIn(args.ellipsoids, trueWeightStream, slot)];
}

struct FillAnisotropicNodesArgs {
  LiquidView body;
  Ellipsoids ellipsoids;
  Field field;
  Uints detailedBricks;
  Uints isReached;
};

/// Two scales of the same surface. The body's is linear across a flat one. The thin one is quadratic across a
/// sheet, so that central differences give a true normal wherever the sheet lies among the nodes.
inline FloatN valueOfDensity(FloatN body, FloatN thin) {
  const float faintest = 1e-4f;
  const float rootOfHalf = 0.8408964f;
  FloatN density = max(body + thin, FloatN(faintest));
  FloatN asSheet = plainValue - (plainValue / rootOfHalf) * sqrt(sqrt(density));
  return mix(-decidedDepthAt(density), asSheet, min(thin / density, FloatN(1.0f)));
}

#ifndef MENISCUS_SIMD
/// Gathers, so that a GPU needs no atomics. The CPU's SIMD schedule scatters within each brick.
inline void fillAnisotropicNodes(IN(FillAnisotropicNodesArgs) args, uint item) {
  ivec3 node = nodeOfItem(args.field, args.detailedBricks, item);
  float thin = 0.0f;
  if (args.isReached.at[args.detailedBricks.at[item / brickNodes]] != 0u)
    thin = thinDensityAt(args.ellipsoids, args.body.bins, drawnWeightStream, vec3(node) / nodesPerCell);
  args.field.nodes.at[item] =
      valueOfDensity(smoothFractionAt(args.body, pointOnGrid(args.body, node)).value, thin);
}

SIMD_KERNEL(separateBody, SeparateBodyArgs, 300)
KERNEL(clearBody, ClearBodyArgs, 1)
SIMD_KERNEL(weighEllipsoids, WeighEllipsoidsArgs, 1500)
SIMD_KERNEL(fillAnisotropicNodes, FillAnisotropicNodesArgs, 500)
#endif

END_LANE_KERNELS

#endif
