// One level of an edge-avoiding à-trous filter (Dammertz et al. 2010) for the ambient light. As in SVGF
// (Schied et al. 2017), a difference in brightness that the noise cannot explain is an edge too, so the
// filter is wide where it must be and keeps contact shadows where it can.
#if defined(MENISCUS_POST_ATROUS_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_POST_ATROUS_KERNELS_H
#undef MENISCUS_POST_ATROUS_KERNELS_H
#else
#define MENISCUS_POST_ATROUS_KERNELS_H
#endif

#include "kernel/lanes.h"
#include "post/planes.h"

BEGIN_LANE_KERNELS

struct SmoothAmbientArgs {
  Floats source;
  Floats target;
  Floats relief;
  PlaneLayout planes;
  int spacing;
  float neighbourShare;  ///< 1; or nearly 0, to change only the pixels that have no light of their own.
};

inline Real loadPlane(IN(SmoothAmbientArgs) args, Floats values, uint plane, uint index) {
  return load(values, plane * args.planes.planeSize + index);
}

inline void storePlane(IN(SmoothAmbientArgs) args, uint plane, uint index, Real value) {
  store(args.target, plane * args.planes.planeSize + index, value);
}

inline Real ambientBrightness(IN(SmoothAmbientArgs) args, uint index) {
  Real sum = Real(0.0f);
  UNROLL for (uint part = 0u; part < 3u; ++part) {
    sum += loadPlane(args, args.source, ambientColorPlane + part, index);
  }
  return sum * (1.0f / 3.0f);
}

/// Grows as a neighbour's normal turns from this pixel's, and as it lies further from this pixel's plane.
inline Real reliefMismatch(IN(SmoothAmbientArgs) args, uint index, uint neighbour) {
  Real squaredTurn = Real(0.0f);
  Real rise = Real(0.0f);
  UNROLL for (uint axis = 0u; axis < 3u; ++axis) {
    Real normal = loadPlane(args, args.relief, reliefNormalPlane + axis, index);
    Real turn = loadPlane(args, args.relief, reliefNormalPlane + axis, neighbour) - normal;
    squaredTurn += turn * turn;
    rise += normal * (loadPlane(args, args.relief, reliefPointPlane + axis, neighbour) -
                      loadPlane(args, args.relief, reliefPointPlane + axis, index));
  }
  return loadPlane(args, args.relief, reliefStrictnessPlane, index) * (squaredTurn + rise * rise);
}

inline void smoothAmbient(IN(SmoothAmbientArgs) args, uint item) {
  // A difference of three standard deviations halves a neighbour's weight.
  const float noiseTolerance = 48.0f;
  // The taps of a level share pixels of the level before, so its noise falls less than their weights say.
  const float correlation = 2.7f;
  bool measuresNoise = args.spacing == 1;
  // Over a few pixels noise is far from Gaussian, and to stop at it would lose light.
  bool stopsAtLight = args.spacing > 3;

  ivec2 place = ivec2(item % args.planes.itemsPerRow, item / args.planes.itemsPerRow);
  uint index = indexInPlane(args.planes, place);
  Real ownBrightness = ambientBrightness(args, index);
  Real ownVariance = loadPlane(args, args.source, ambientVariancePlane, index);
  // A pixel on an edge rightly differs from both sides.
  Real wariness =
      clamp(2.0f * loadPlane(args, args.relief, reliefStrictnessPlane, index) - 1.0f, Real(0.0f), Real(1.0f));
  Real color[3] = {Real(0.0f), Real(0.0f), Real(0.0f)};
  Real shares = Real(0.0f);
  Real weights = Real(0.0f);
  Real squaredWeights = Real(0.0f);
  Real squares = Real(0.0f);

  for (int row = -1; row <= 1; ++row) {
    if (uint(place.y + args.spacing * row) >= uint(args.planes.size.y)) continue;
    UNROLL for (int column = -1; column <= 1; ++column) {
      uint neighbour = indexInPlane(args.planes, place + args.spacing * ivec2(column, row));
      Real change = ambientBrightness(args, neighbour) - ownBrightness;
      Real variance = loadPlane(args, args.source, ambientVariancePlane, neighbour);
      Real mismatch = reliefMismatch(args, index, neighbour);
      if (stopsAtLight)
        mismatch += wariness * change * change / (noiseTolerance * (ownVariance + variance) + 1e-20f);
      // Never zero, so a pixel none of whose own paths scattered still finds some light.
      Real likeness = 1.0f / (1.0f + min(mismatch, Real(30.0f)));
      likeness *= likeness;
      float tent =
          row == 0 && column == 0 ? 0.25f : args.neighbourShare / float(4 << (abs(row) + abs(column)));
      Real share = tent * likeness * likeness;
      Real weight = share * loadPlane(args, args.source, ambientWeightPlane, neighbour);
      UNROLL for (uint part = 0u; part < 3u; ++part) {
        color[part] += weight * loadPlane(args, args.source, ambientColorPlane + part, neighbour);
      }
      shares += share;
      weights += weight;
      squaredWeights += weight * weight;
      squares += weight * (measuresNoise ? change * change : weight * variance);
    }
  }

  Real perWeight = 1.0f / max(weights, Real(1e-18f));
  Real variance = correlation * squares * perWeight * perWeight;
  if (measuresNoise) {
    Real meanChange = (color[0] + color[1] + color[2]) * perWeight * (1.0f / 3.0f) - ownBrightness;
    Real scatter = max(squares * perWeight - meanChange * meanChange, Real(0.0f));
    variance = scatter * (squaredWeights * perWeight * perWeight);
  }
  UNROLL for (uint part = 0u; part < 3u; ++part) {
    storePlane(args, ambientColorPlane + part, index, color[part] * perWeight);
  }
  Mask isPixel = laneNumber() < Real(float(args.planes.size.x - place.x));
  storePlane(args, ambientWeightPlane, index, where(isPixel, weights / shares, Real(0.0f)));
  storePlane(args, ambientVariancePlane, index, where(weights > Real(1e-18f), variance, Real(1e12f)));
}
LANE_KERNEL(smoothAmbient, SmoothAmbientArgs, 12)

END_LANE_KERNELS

#endif
