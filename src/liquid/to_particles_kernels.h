// Grid to particles, and advection.
//
// Lanes are particles of one cell, which all read the same faces. A particle moves along the second-order
// Taylor series of its path through the grid's field, which the velocity gradient gives at no further
// gather. Where there is too little liquid for the grid to resolve, a particle flies on its own.
#if defined(MENISCUS_LIQUID_TO_PARTICLES_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_TO_PARTICLES_KERNELS_H
#undef MENISCUS_LIQUID_TO_PARTICLES_KERNELS_H
#else
#define MENISCUS_LIQUID_TO_PARTICLES_KERNELS_H
#endif

#include "geometry/bounds.h"
#include "liquid/particles.h"
#include "liquid/spline.h"

BEGIN_LANE_KERNELS

/// Particles stay this far from walls and solids.
const float wallGap = 0.05f;

// Liquid fractions between which a particle passes from free flight to the grid. The surface is at 0.5,
// and a particle on the edge of a block at rest sees 0.42.
const float flyingFraction = 0.2f;
const float carriedFraction = 0.35f;
const vec2 flightRange = vec2(flyingFraction, carriedFraction);
// Viscosity holds much thinner threads together. A lone particle sees less than 0.04, and still flies.
const vec2 viscousFlightRange = vec2(0.04f, 0.08f);

struct MoveParticlesArgs {
  Grid grid;
  Particles source;
  Particles target;
  Floats affine;
  Floats velocity;
  Floats change;  ///< Of the grid's velocity in this step; read if flipRatio is above zero.
  Floats shift;   ///< The density correction, in cells.
  Floats fraction;
  Bounds walls;
  vec3 gravityKick;
  float duration;
  float flipRatio;
  uint hasAffine;
  vec2 flightRange;
};

/// A weighted sum over nodes, and the same with each term times its node's number along an axis.
struct Moments {
  Real sum;
  Real first;
};

/// For nodes numbered -1, 0 and 1.
inline Moments overCentres(IN(CellWeights) weights, Real below, Real middle, Real above) {
  Real lowTerm = weights.centres[0] * below;
  Real highTerm = weights.centres[2] * above;
  Moments moments;
  moments.sum = weights.centres[1] * middle + (lowTerm + highTerm);
  moments.first = highTerm - lowTerm;
  return moments;
}

inline Moments overLine(IN(CellWeights) weights, Floats field, uint first, uint stride) {
  return overCentres(weights, Real(field.at[first]), Real(field.at[first + stride]),
                     Real(field.at[first + 2u * stride]));
}

struct FaceSample {
  Real value;
  Real gradient[3];
};

struct Stencil {
  CellWeights axes[3];
  uint lowCell;
};

inline FaceSample sampleFaces(IN(Grid) grid, Floats field, IN(Stencil) stencil, int axis) {
  int inner = axis == 0 ? 1 : 0;
  int outer = axis == 2 ? 1 : 2;
  Real sum = 0.0f;
  Real moments[3];
  for (int i = 0; i < 3; ++i) moments[i] = 0.0f;
  UNROLL for (int node = 0; node < 4; ++node) {
    uint first = faceIndex(grid, axis, stencil.lowCell) + uint(node) * grid.stride[axis];
    Moments below = overLine(stencil.axes[inner], field, first, grid.stride[inner]);
    Moments middle = overLine(stencil.axes[inner], field, first + grid.stride[outer], grid.stride[inner]);
    Moments above = overLine(stencil.axes[inner], field, first + 2u * grid.stride[outer], grid.stride[inner]);
    Moments plane = overCentres(stencil.axes[outer], below.sum, middle.sum, above.sum);
    Real weight = stencil.axes[axis].faces[node];
    sum += weight * plane.sum;
    if (node != 1) moments[axis] += float(node - 1) * weight * plane.sum;
    moments[outer] += weight * plane.first;
    moments[inner] += weight * overCentres(stencil.axes[outer], below.first, middle.first, above.first).sum;
  }

  FaceSample result;
  result.value = sum;
  UNROLL for (int i = 0; i < 3; ++i) {
    Real fromNodeZero = stencil.axes[i].within - (i == axis ? 0.0f : 0.5f);
    result.gradient[i] = 4.0f * (moments[i] - fromNodeZero * sum);  // The spline's variance is 1/4.
  }
  return result;
}

/// 1 in the liquid, 0 in free flight.
inline Real carriedShare(IN(MoveParticlesArgs) args, IN(Stencil) stencil) {
  uvec3 stride = args.grid.stride;
  // Besides saving work, this keeps the empty cells inside a solid from lifting particles beside it.
  if (args.fraction.at[stencil.lowCell + stride.x + stride.y + stride.z] > 0.45f) return Real(1.0f);
  Real layers[3];
  UNROLL for (uint z = 0u; z < 3u; ++z) {
    uint first = stencil.lowCell + z * stride.z;
    layers[z] = overCentres(stencil.axes[1], overLine(stencil.axes[0], args.fraction, first, 1u).sum,
                            overLine(stencil.axes[0], args.fraction, first + stride.y, 1u).sum,
                            overLine(stencil.axes[0], args.fraction, first + 2u * stride.y, 1u).sum)
                    .sum;
  }
  Real fraction = overCentres(stencil.axes[2], layers[0], layers[1], layers[2]).sum;
  return clamp((fraction - args.flightRange.x) * (1.0f / (args.flightRange.y - args.flightRange.x)),
               Real(0.0f), Real(1.0f));
}

/// Linear between the cell's own two faces, which keeps the shift's divergence exact within the cell.
inline Real sampleShift(IN(MoveParticlesArgs) args, IN(Stencil) stencil, int axis) {
  uvec3 stride = args.grid.stride;
  uint face = faceIndex(args.grid, axis, stencil.lowCell + stride.x + stride.y + stride.z);
  return mix(Real(args.shift.at[face]), Real(args.shift.at[face + stride[axis]]), stencil.axes[axis].within);
}

/// Moves the particles of `cell` from `particle` on. Lanes past the cell's last particle write rubbish,
/// though never at or after `end`.
inline void moveParticlesOfCell(IN(MoveParticlesArgs) args, ivec3 cell, uint particle, uint end) {
  uint stride = args.source.stride;
  Stencil stencil;
  stencil.lowCell = cellIndex(args.grid, cell - 1);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    stencil.axes[axis] =
        weightsInCell(load(args.source.position, uint(axis) * stride + particle) - float(cell[axis]));
  }
  FaceSample flow[3];
  UNROLL for (int axis = 0; axis < 3; ++axis) flow[axis] =
      sampleFaces(args.grid, args.velocity, stencil, axis);
  Real carried = carriedShare(args, stencil);

  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint stream = uint(axis) * stride;
    Real before = load(args.source.velocity, stream + particle);
    Real flying = before + args.gravityKick[axis];
    Real velocity = flow[axis].value;
    if (args.flipRatio > 0.0f) {
      velocity = mix(velocity, before + sampleFaces(args.grid, args.change, stencil, axis).value,
                     Real(args.flipRatio));
    }
    velocity = mix(flying, velocity, carried);

    Real turning = 0.0f;
    UNROLL for (int i = 0; i < 3; ++i) {
      turning += flow[axis].gradient[i] * flow[i].value;
      uint entry = uint(3 * axis + i) * stride;
      if (args.hasAffine != 0u)
        storeBefore(args.affine, entry + particle, entry + end, carried * flow[axis].gradient[i]);
    }
    Real drift = mix(flying, flow[axis].value + 0.5f * args.duration * turning, carried);
    Real position = load(args.source.position, stream + particle) + args.duration * drift +
                    sampleShift(args, stencil, axis);

    // Mirroring a little keeps particles from piling up in one plane, where density would miss half of them.
    Real inside =
        clamp(position, Real(args.walls.low[axis] + wallGap), Real(args.walls.high[axis] - wallGap));
    Real overshoot = position - inside;
    storeBefore(args.target.position, stream + particle, stream + end,
                inside - clamp(overshoot, Real(-0.2f), Real(0.2f)));
    storeBefore(args.target.velocity, stream + particle, stream + end,
                where(overshoot * velocity > 0.0f, Real(0.0f), velocity));
  }
}

#ifndef MENISCUS_SIMD
inline void moveParticles(IN(MoveParticlesArgs) args, uint particle) {
  moveParticlesOfCell(args, ivec3(positionOf(args.source, particle)), particle, particle + 1u);
}
TWINNED_KERNEL(moveParticles, MoveParticlesArgs, 200)
#endif

END_LANE_KERNELS

#endif
