// P2G, the transfer from particles to the staggered grid (APIC: Jiang et al. 2015).
//
// With w the quadratic B-spline, and m, v and C a particle's share, velocity and affine matrix, face i takes
//
//   uᵢ = Σ w m (v + C (xᵢ − x)) / Σ w m,   in the component along its axis.
//
// The denominators also give the liquid fraction. `p2g` is the definition, as a gather. The CPU runs
// p2g_simd.cpp in its place, and a GPU p2g_tile_kernels.h.
#if defined(MENISCUS_LIQUID_TRANSFER_P2G_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_TRANSFER_P2G_KERNELS_H
#undef MENISCUS_LIQUID_TRANSFER_P2G_KERNELS_H
#else
#define MENISCUS_LIQUID_TRANSFER_P2G_KERNELS_H
#endif

#include "grid/stencil.h"
#include "liquid/particles/particles.h"
#include "liquid/transfer/spline.h"

BEGIN_LANE_KERNELS

struct P2gArgs {
  Grid grid;
  Particles particles;
  Bins bins;
  Uints wetSlots;
  Uints wetTileCount;
  Uints rows;
  Floats affine;
  Uints order;

  Floats sums;  ///< Three components of momentum, and then three of weight. Zero on entry.
  uint hasAffine;
  uint unused;
};

#ifndef MENISCUS_SIMD
inline vec2 gatherFromCell(IN(P2gArgs) args, uint index, ivec3 away, int axis) {
  uint stride = args.particles.stride;
  ParticleRange range = particlesOfCell(args.bins, neighbourOf(args.grid, index, away));
  vec2 sum = vec2(0.0f);
  for (uint particle = range.begin; particle < range.end; ++particle) {
    vec3 offset = faceCentre(-away, axis) - placeInCell(args.particles, particle);
    float weight = shareOf(args.particles, particle) * splineWeight(offset.x) * splineWeight(offset.y) *
                   splineWeight(offset.z);
    float velocity = args.particles.velocity.at[uint(axis) * stride + particle];
    if (args.hasAffine != 0u) {
      velocity += dot(gradientOf(args.affine, stride, args.order.at[particle], axis), offset);
    }
    sum += vec2(weight * velocity, weight);
  }
  return sum;
}

inline void storeSum(IN(P2gArgs) args, int axis, uint cell, vec2 sum) {
  args.sums.at[faceIndex(args.grid, axis, cell)] = sum.x;
  args.sums.at[faceIndex(args.grid, 3 + axis, cell)] = sum.y;
}

inline vec2 sumOnFace(IN(P2gArgs) args, int axis, uint cell) {
  return vec2(args.sums.at[faceIndex(args.grid, axis, cell)],
              args.sums.at[faceIndex(args.grid, 3 + axis, cell)]);
}

inline void p2g(IN(P2gArgs) args, uint item) {
  uint index = cellOfItem(args.rows, item);

  for (int axis = 0; axis < 3; ++axis) {
    ivec3 low = ivec3(-1);
    low[axis] -= 1;
    vec2 sum = vec2(0.0f);
    for (int z = low.z; z <= 1; ++z) {
      for (int y = low.y; y <= 1; ++y) {
        for (int x = low.x; x <= 1; ++x) {
          sum += gatherFromCell(args, index, ivec3(x, y, z), axis);
        }
      }
    }
    storeSum(args, axis, index, sum);
  }
}
SIMD_KERNEL(p2g, P2gArgs, 1000)
#endif

/// From the weight on a cell's six faces.
inline FloatN fractionOf(FloatN weight, FloatN openShare) {
  return weight / (6.0f * particlesPerCell * max(openShare, FloatN(leastOpenShare)));
}

inline FloatN meanVelocity(FloatN momentum, FloatN weight) { return momentum / max(weight, FloatN(1e-20f)); }

struct MeasureFractionArgs {
  Grid grid;
  Uints rows;
  Floats sums;
  Floats openShare;
  Floats fraction;
};

/// The weights on a cell's faces are already a density, so it takes no pass over the particles.
inline void measureFraction(IN(MeasureFractionArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  FloatN weight = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    weight += loadSide(args.grid, args.sums, 3 + axis, cell, 0);
    weight += loadFace(args.grid, args.sums, 3 + axis, cell, axisStep(axis));
  }
  store(args.fraction, cell, fractionOf(weight, load(args.openShare, cell)));
}
WIDE_LANE_KERNEL(measureFraction, MeasureFractionArgs, 8)

struct NormaliseP2gArgs {
  Grid grid;
  Uints rows;
  Floats sums;
  Floats velocity;
};

/// Also clears the sums.
inline void normaliseP2g(IN(NormaliseP2gArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.grid, axis, cell);
    uint weight = faceIndex(args.grid, 3 + axis, cell);
    store(args.velocity, face, meanVelocity(load(args.sums, face), load(args.sums, weight)));
    store(args.sums, face, FloatN(0.0f));
    store(args.sums, weight, FloatN(0.0f));
  }
}
WIDE_LANE_KERNEL(normaliseP2g, NormaliseP2gArgs, 10)

END_LANE_KERNELS

#endif
