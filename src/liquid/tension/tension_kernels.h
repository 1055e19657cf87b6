// Surface tension as a jump in pressure across the ghost-fluid surface (Kang, Fedkiw and Liu 2000).
//
// Curvature is not a second derivative, which would amplify the particles' noise. Blurring a body with
// variance s² moves its edge inward by s² / 2 times the curvature (Merriman, Bence and Osher 1992), so the
// curvature is read off the gap between the edges of two blurs. It is bounded at any drop size.
//
// Walls and solids hold the liquid's mirror image, grown or shrunk along them so that a surface at the
// contact angle runs straight on. Any other angle leaves a kink, whose curvature moves the contact line.
//
// Limits: surfaces within about four cells feel each other, even through a thin solid.
#if defined(MENISCUS_LIQUID_TENSION_TENSION_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_TENSION_TENSION_KERNELS_H
#undef MENISCUS_LIQUID_TENSION_TENSION_KERNELS_H
#else
#define MENISCUS_LIQUID_TENSION_TENSION_KERNELS_H
#endif

#include "grid/stencil.h"
#include "liquid/level_set/free_surface.h"
#include "liquid/step_state.h"
#include "liquid/thin_walls/visibility.h"

BEGIN_LANE_KERNELS

const int blurReach = 4;

#ifndef MENISCUS_SIMD
struct MarkSurfaceRowsArgs {
  CutFields cut;
  Floats fraction;
  Uints activeRows;
  Uints surfaceMarks;
  Uints blurredMarks;
};

inline bool isBesideSurface(IN(MarkSurfaceRowsArgs) args, uint cell) {
  bool isLiquid = depthAt(args.fraction.at[cell]) > leastDepth;
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side) {
      if ((depthAt(cellValue(args.cut.grid, args.fraction, cell, acrossFace(axis, side))) > leastDepth) !=
              isLiquid &&
          faceValue(args.cut.grid, args.cut.openArea, axis, cell, side * axisStep(axis)) > 0.0f) {
        return true;
      }
    }
  }
  return false;
}

/// Whether the row and the cells around it are all plainly liquid or all plainly air, as most are.
inline bool isUniformAround(IN(MarkSurfaceRowsArgs) args, uint first) {
  const float plainlyLiquid = 0.6f;
  uint airy = 0u;
  uint wet = 0u;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    UNROLL for (int side = 0; side < 2; ++side) {
      uint other = neighbourOf(args.cut.grid, first, ivec3(tileSide, 1, 1) * acrossFace(axis, side));
      for (uint cell = 0u; cell < rowLength; ++cell) {
        airy |= uint(min(args.fraction.at[first + cell], args.fraction.at[other + cell]) < plainlyLiquid);
        wet |= uint(max(args.fraction.at[first + cell], args.fraction.at[other + cell]) > surfaceFraction);
      }
    }
  }
  return (airy & wet) == 0u;
}

inline void markSurfaceRows(IN(MarkSurfaceRowsArgs) args, uint item) {
  uint row = args.activeRows.at[item];
  if (isUniformAround(args, cellOfRow(row, 0u))) return;

  ivec3 place = cellAt(args.cut.grid, cellOfRow(row, 0u));
  place.x = cellsOf(args.cut.container).low.x;
  if (!isInRegion(cellsOf(args.cut.container), place)) return;  // Beyond an open side the liquid goes on.

  uint first = 0u;
  uint last = rowLength - 1u;
  while (first <= last && !isBesideSurface(args, cellOfRow(row, first))) ++first;
  if (first > last) return;
  while (!isBesideSurface(args, cellOfRow(row, last))) --last;

  args.surfaceMarks.at[row] = 1u;
  uvec3 reaches = uvec3(first < uint(blurReach), 1u, last + uint(blurReach) >= rowLength) << row % 8u;
  for (int side = 0; side < 3; ++side)
    markRowsAround(args.cut.grid, args.blurredMarks, cellOfRow(row - row % 8u, 0u), reaches[side], side - 1,
                   blurReach);
}
KERNEL(markSurfaceRows, MarkSurfaceRowsArgs, 80)

struct PaintWetnessArgs {
  CutFields cut;
  Floats fraction;
  Uints rows;
  Floats wetness;
  float contactSlope;  ///< The contact angle's cotangent.
};

inline vec3 nearDomain(IN(CutFields) cut, vec3 point) {
  return clamp(point, cut.container.domain.low, cut.container.domain.high);
}

inline bool isDeepInSolid(IN(CutFields) cut, vec3 point) {
  return colliderCount(cut.container.colliders) > 0u &&
         cut.solidDistance.at[cellAround(cut.grid, point)] < -0.5f;
}

/// The cell's own centre, unless it is behind a wall or inside a solid.
inline vec3 mirrorImage(IN(CutFields) cut, uint cell, vec3 centre) {
  vec3 image = centre;
  float depth = colliderCount(cut.container.colliders) > 0u ? -cut.solidDistance.at[cell] : 0.0f;
  if (depth > 0.0f && depth < float(blurReach + 1))
    image += 2.0f * depth * colliderNormal(cut.container.colliders, cut.nearestSolid.at[cell], centre);
  Bounds walls = wallsOf(cut.container);
  return 2.0f * clamp(image, walls.low, walls.high) - image;
}

/// The fullest, or for an obtuse angle the emptiest, on a circle around the image.
inline float fractionAround(IN(PaintWetnessArgs) args, vec3 image, vec3 fromPoint) {
  const int samples = 12;
  vec3 normal = normalize(fromPoint);
  vec3 first = normalize(cross(normal, abs(normal.x) < 0.7f ? vec3(1, 0, 0) : vec3(0, 1, 0)));
  float radius = min(length(fromPoint) * abs(args.contactSlope), float(2 * blurReach));
  float fraction = sampleCells(args.cut.grid, args.fraction, nearDomain(args.cut, image));
  for (int i = 0; i < samples && radius > 0.01f; ++i) {
    if (filledShare(depthAt(fraction)) == (args.contactSlope > 0.0f ? 1.0f : 0.0f)) break;
    float turn = 2.0f * pi * float(i) / float(samples);
    vec3 point =
        nearDomain(args.cut, image + radius * (cos(turn) * first + sin(turn) * cross(normal, first)));
    if (isDeepInSolid(args.cut, point)) continue;
    float other = sampleCells(args.cut.grid, args.fraction, point);
    fraction = args.contactSlope > 0.0f ? max(fraction, other) : min(fraction, other);
  }
  return fraction;
}

/// Behind a thin wall, a cell with no liquid of its own holds the image of the other side, as one inside a
/// thick solid does.
inline float fractionBeyondThinWall(IN(PaintWetnessArgs) args, vec3 centre) {
  const float clearOfWall = 0.9f;  // Interpolation there reads no cell of this side.
  IN(ColliderSet) colliders = args.cut.container.colliders;
  ColliderHit wall =
      nearestThinWall(colliders, collidersNear(colliders, centre, thinColliders), centre, float(blurReach));
  if (wall.distance > float(blurReach)) return 0.0f;
  float depth = wall.distance + wallThickness(colliders, wall, centre, float(blurReach));
  float fraction = 0.0f;
  // A cell inside the wall is behind both of its sides.
  for (int side = 0; side < (wall.distance < colliderSkin ? 2 : 1); ++side) {
    vec3 toSide =
        side == 0 ? -max(depth, colliderSkin) * wall.normal : (colliderSkin - wall.distance) * wall.normal;
    vec3 image = centre + toSide + max(length(toSide), clearOfWall) * normalize(toSide);
    fraction = max(fraction, fractionAround(args, image, 2.0f * toSide));
  }
  return fraction;
}

inline void paintWetness(IN(PaintWetnessArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  vec3 centre = cellCentre(cellAt(args.cut.grid, cell));
  vec3 image = mirrorImage(args.cut, cell, centre);
  vec3 toImage = image - centre;
  float fraction =
      dot(toImage, toImage) < 1e-6f ? args.fraction.at[cell] : fractionAround(args, image, toImage);
  if (args.cut.thin.exist != 0u && args.fraction.at[cell] < 1e-3f &&
      args.cut.solidDistance.at[cell] < solidHorizon && isWithin(wallsOf(args.cut.container), centre))
    fraction = max(fraction, fractionBeyondThinWall(args, centre));
  args.wetness.at[cell] = filledShare(depthAt(fraction));
}
KERNEL(paintWetness, PaintWetnessArgs, 50)
#endif

struct Blur {
  float weights[blurReach + 1];  ///< Along one axis, by distance.
  float gain;                    ///< From the blurred wetness to its part of the curvature.
};

struct BlurPair {
  Blur narrow;
  Blur wide;
};

/// Both blurs are made an axis at a time.
struct BlurPass {
  Grid grid;
  Uints rows;
  Floats narrow;
  Floats wide;
  BlurPair blurs;
};

inline FloatN blurredAlong(IN(Grid) grid, IN(Blur) blur, Floats field, uint cell, int axis) {
  FloatN sum = blur.weights[0] * load(field, cell);
  UNROLL for (int away = 1; away <= blurReach; ++away) sum +=
      blur.weights[away] * (loadCell(grid, field, cell, -away * axisStep(axis)) +
                            loadCell(grid, field, cell, away * axisStep(axis)));
  return sum;
}

inline void blurInto(IN(BlurPass) pass, int axis, uint item, Floats narrow, Floats wide) {
  uint cell = cellOfItem(pass.rows, item);
  store(narrow, cell, blurredAlong(pass.grid, pass.blurs.narrow, pass.narrow, cell, axis));
  store(wide, cell, blurredAlong(pass.grid, pass.blurs.wide, pass.wide, cell, axis));
}

struct BlurAlongXArgs {
  BlurPass pass;
  Floats narrow;
  Floats wide;
};

inline void blurAlongX(IN(BlurAlongXArgs) args, uint item) {
  blurInto(args.pass, 0, item, args.narrow, args.wide);
}
WIDE_LANE_KERNEL(blurAlongX, BlurAlongXArgs, 10)

struct BlurAlongYArgs {
  BlurPass pass;
  Floats narrow;
  Floats wide;
};

inline void blurAlongY(IN(BlurAlongYArgs) args, uint item) {
  blurInto(args.pass, 1, item, args.narrow, args.wide);
}
WIDE_LANE_KERNEL(blurAlongY, BlurAlongYArgs, 10)

struct MeasureCurvatureArgs {
  BlurPass alongZ;
  Floats curvature;
};

/// The sum of the two principal curvatures. It means that only when interpolated to the surface.
inline void measureCurvature(IN(MeasureCurvatureArgs) args, uint item) {
  IN(BlurPass) pass = args.alongZ;
  uint cell = cellOfItem(pass.rows, item);
  FloatN narrow = blurredAlong(pass.grid, pass.blurs.narrow, pass.narrow, cell, 2);
  FloatN wide = blurredAlong(pass.grid, pass.blurs.wide, pass.wide, cell, 2);
  store(args.curvature, cell,
        pass.blurs.narrow.gain * (narrow - 0.5f) - pass.blurs.wide.gain * (wide - 0.5f));
}
WIDE_LANE_KERNEL(measureCurvature, MeasureCurvatureArgs, 10)

struct PullSurfaceArgs {
  CutFields cut;
  Floats fraction;
  Uints rows;
  Floats curvature;
  Floats velocity;
  StepLengths step;
  float tension;  ///< Over density.
};

/// The pressure solve takes air's pressure to be zero. This adds what the jump would have added.
inline void pullSurface(IN(PullSurfaceArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  FloatN highDepth = depthAt(load(args.fraction, cell));
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.cut.grid, axis, cell);
    ivec3 low = -axisStep(axis);
    FloatN lowDepth = depthAt(loadCell(args.cut.grid, args.fraction, cell, low));
    FloatN deeper = max(lowDepth, highDepth);
    FloatN shallower = min(lowDepth, highDepth);
    MaskN isCrossed =
        deeper > leastDepth && !(shallower > leastDepth) && load(args.cut.openArea, face) > 0.0f;
    FloatN distance = surfaceDistance(deeper, shallower);
    FloatN wet = min(distance, FloatN(1.0f));
    MaskN isLowWet = lowDepth > leastDepth;
    FloatN curvature = mix(loadCell(args.cut.grid, args.curvature, cell, low), load(args.curvature, cell),
                           where(isLowWet, wet, 1.0f - wet));
    FloatN kick =
        args.tension * args.step.at[0].kickDuration * curvature / where(isLowWet, -distance, distance);
    store(args.velocity, face, load(args.velocity, face) + where(isCrossed, kick, FloatN(0.0f)));
  }
}
WIDE_LANE_KERNEL(pullSurface, PullSurfaceArgs, 20)

END_LANE_KERNELS

#endif
