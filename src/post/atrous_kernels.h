// One level of an edge-avoiding à-trous filter (Dammertz et al. 2010) for the indirect light. As in SVGF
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

struct AtrousLevelArgs {
  Floats source;
  Floats target;
  Floats features;
  PlaneLayout planes;
  int spacing;
  float neighbourShare;  ///< 1; or nearly 0, to change only the pixels that have no light of their own.
};

inline FloatN loadPlane(IN(AtrousLevelArgs) args, Floats values, uint plane, uint index) {
  return load(values, plane * args.planes.planeSize + index);
}

inline void storePlane(IN(AtrousLevelArgs) args, uint plane, uint index, FloatN value) {
  store(args.target, plane * args.planes.planeSize + index, value);
}

inline FloatN indirectBrightness(IN(AtrousLevelArgs) args, uint index) {
  FloatN sum = FloatN(0.0f);
  UNROLL for (uint part = 0u; part < 3u; ++part) {
    sum += loadPlane(args, args.source, indirectColorPlane + part, index);
  }
  return sum * (1.0f / 3.0f);
}

/// Grows as a neighbour's normal turns from this pixel's, and as it lies further from this pixel's plane.
inline FloatN featureMismatch(IN(AtrousLevelArgs) args, uint index, uint neighbour) {
  FloatN squaredTurn = FloatN(0.0f);
  FloatN rise = FloatN(0.0f);
  UNROLL for (uint axis = 0u; axis < 3u; ++axis) {
    FloatN normal = loadPlane(args, args.features, featureNormalPlane + axis, index);
    FloatN turn = loadPlane(args, args.features, featureNormalPlane + axis, neighbour) - normal;
    squaredTurn += turn * turn;
    rise += normal * (loadPlane(args, args.features, featurePointPlane + axis, neighbour) -
                      loadPlane(args, args.features, featurePointPlane + axis, index));
  }
  return loadPlane(args, args.features, featureStrictnessPlane, index) * (squaredTurn + rise * rise);
}

inline void atrousLevel(IN(AtrousLevelArgs) args, uint item) {
  // A difference of three standard deviations halves a neighbour's weight.
  const float noiseTolerance = 48.0f;
  // The taps of a level share pixels of the level before, so its noise falls less than their weights say.
  const float correlation = 2.7f;
  bool measuresNoise = args.spacing == 1;
  // Over a few pixels noise is far from Gaussian, and to stop at it would lose light.
  bool stopsAtLight = args.spacing > 3;

  ivec2 place = ivec2(item % args.planes.itemsPerRow, item / args.planes.itemsPerRow);
  uint index = indexInPlane(args.planes, place);
  FloatN ownBrightness = indirectBrightness(args, index);
  FloatN ownVariance = loadPlane(args, args.source, indirectVariancePlane, index);
  // A pixel on an edge rightly differs from both sides.
  FloatN wariness = clamp(2.0f * loadPlane(args, args.features, featureStrictnessPlane, index) - 1.0f,
                          FloatN(0.0f), FloatN(1.0f));
  // Even without noise, rounding must not make a pixel unlike itself.
  FloatN unseen = 1e-6f * ownBrightness * ownBrightness + 1e-20f;

  FloatN color[3] = {FloatN(0.0f), FloatN(0.0f), FloatN(0.0f)};
  FloatN shares = FloatN(0.0f);
  FloatN weights = FloatN(0.0f);
  FloatN squaredWeights = FloatN(0.0f);
  FloatN squares = FloatN(0.0f);

  for (int row = -1; row <= 1; ++row) {
    if (uint(place.y + args.spacing * row) >= uint(args.planes.size.y)) continue;
    UNROLL for (int column = -1; column <= 1; ++column) {
      uint neighbour = indexInPlane(args.planes, place + args.spacing * ivec2(column, row));
      FloatN change = indirectBrightness(args, neighbour) - ownBrightness;
      FloatN variance = loadPlane(args, args.source, indirectVariancePlane, neighbour);
      FloatN mismatch = featureMismatch(args, index, neighbour);
      if (stopsAtLight)
        mismatch += wariness * change * change / (noiseTolerance * (ownVariance + variance) + unseen);
      // Never zero, so a pixel none of whose own paths scattered still finds some light.
      FloatN likeness = 1.0f / (1.0f + min(mismatch, FloatN(30.0f)));
      likeness *= likeness;
      float tent =
          row == 0 && column == 0 ? 0.25f : args.neighbourShare / float(4 << (abs(row) + abs(column)));
      FloatN share = tent * likeness * likeness;
      FloatN weight = share * loadPlane(args, args.source, indirectWeightPlane, neighbour);
      UNROLL for (uint part = 0u; part < 3u; ++part) {
        color[part] += weight * loadPlane(args, args.source, indirectColorPlane + part, neighbour);
      }
      shares += share;
      weights += weight;
      squaredWeights += weight * weight;
      squares += weight * (measuresNoise ? change * change : weight * variance);
    }
  }

  FloatN perWeight = 1.0f / max(weights, FloatN(1e-18f));
  FloatN variance = correlation * squares * perWeight * perWeight;
  if (measuresNoise) {
    FloatN meanChange = (color[0] + color[1] + color[2]) * perWeight * (1.0f / 3.0f) - ownBrightness;
    FloatN scatter = max(squares * perWeight - meanChange * meanChange, FloatN(0.0f));
    variance = scatter * (squaredWeights * perWeight * perWeight);
  }
  UNROLL for (uint part = 0u; part < 3u; ++part) {
    storePlane(args, indirectColorPlane + part, index, color[part] * perWeight);
  }
  MaskN isPixel = laneNumber() < FloatN(float(args.planes.size.x - place.x));
  storePlane(args, indirectWeightPlane, index, where(isPixel, weights / shares, FloatN(0.0f)));
  storePlane(args, indirectVariancePlane, index, where(weights > FloatN(1e-18f), variance, FloatN(1e12f)));
}
LANE_KERNEL(atrousLevel, AtrousLevelArgs, 12)

END_LANE_KERNELS

#endif
