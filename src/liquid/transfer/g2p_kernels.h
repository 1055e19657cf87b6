// G2P, the transfer from grid to particles (APIC: Jiang et al. 2015), and advection.
//
// With w the quadratic B-spline and uᵢ the faces' velocities, a particle at x takes
//
//   v = Σ wᵢ uᵢ   and   C = 4 Σ wᵢ uᵢ (xᵢ − x)ᵀ,   and moves by   Δt v.
//
// That move is second order, since v belongs to the middle of the step. With FLIP, the velocity that it keeps
// is blended with its own plus the grid's change (Zhu and Bridson 2005); affine FLIP does both (Fei et al.
// 2021). Where there is too little liquid for the grid to resolve, a particle flies ballistically.
#if defined(MENISCUS_LIQUID_TRANSFER_G2P_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_TRANSFER_G2P_KERNELS_H
#undef MENISCUS_LIQUID_TRANSFER_G2P_KERNELS_H
#else
#define MENISCUS_LIQUID_TRANSFER_G2P_KERNELS_H
#endif

#include "geometry/bounds.h"
#include "liquid/particles/particles.h"
#include "liquid/step_state.h"
#include "liquid/transfer/spline.h"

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

/// The share of FLIP in its blend with PIC is ratio − Δt (picRate + picPerStrain |∇u|), or zero.
struct FlipBlend {
  float ratio;
  float picRate;
  float picPerStrain;
};

struct G2pArgs {
  Grid grid;
  Particles source;
  Particles target;
  Floats affine;
  Floats velocity;
  Floats change;  ///< Of the grid's velocity in this step; read if the FLIP ratio is above zero.
  Floats shift;   ///< The density correction, in cells.
  Floats fraction;
  StepLengths step;
  Bounds walls;
  FlipBlend flip;
  uint hasAffine;
  vec2 flightRange;
};

/// A weighted sum over nodes, and the same with each term times its node's number along an axis.
struct Moments {
  FloatN sum;
  FloatN first;
};

/// For nodes numbered -1, 0 and 1.
inline Moments overCentres(IN(CellWeights) weights, FloatN below, FloatN middle, FloatN above) {
  FloatN lowTerm = weights.centres[0] * below;
  FloatN highTerm = weights.centres[2] * above;
  Moments moments;
  moments.sum = weights.centres[1] * middle + (lowTerm + highTerm);
  moments.first = highTerm - lowTerm;
  return moments;
}

/// Over three nodes along `axis`, the middle one at `offset` from the cell.
inline Moments overLine(IN(CellWeights) weights, IN(Grid) grid, Floats field, int component, uint cell,
                        ivec3 offset, int axis) {
  return overCentres(weights, FloatN(faceValue(grid, field, component, cell, offset - axisStep(axis))),
                     FloatN(faceValue(grid, field, component, cell, offset)),
                     FloatN(faceValue(grid, field, component, cell, offset + axisStep(axis))));
}

struct FaceSample {
  FloatN value;
  FloatN gradient[3];
};

struct Stencil {
  CellWeights axes[3];
  uint cell;
};

inline Stencil stencilIn(uint cell, FloatN x, FloatN y, FloatN z) {
  Stencil stencil;
  stencil.axes[0] = weightsInCell(x);
  stencil.axes[1] = weightsInCell(y);
  stencil.axes[2] = weightsInCell(z);
  stencil.cell = cell;
  return stencil;
}

inline FaceSample sampleFaces(IN(Grid) grid, Floats field, IN(Stencil) stencil, int axis) {
  int inner = firstAcross(axis);
  int outer = secondAcross(axis);
  FloatN sum = 0.0f;
  FloatN moments[3];
  for (int i = 0; i < 3; ++i) moments[i] = 0.0f;
  UNROLL_ON_CPU for (int node = 0; node < 4; ++node) {
    ivec3 centre = (node - 1) * axisStep(axis);
    Moments below =
        overLine(stencil.axes[inner], grid, field, axis, stencil.cell, centre - axisStep(outer), inner);
    Moments middle = overLine(stencil.axes[inner], grid, field, axis, stencil.cell, centre, inner);
    Moments above =
        overLine(stencil.axes[inner], grid, field, axis, stencil.cell, centre + axisStep(outer), inner);
    Moments plane = overCentres(stencil.axes[outer], below.sum, middle.sum, above.sum);
    FloatN weight = stencil.axes[axis].faces[node];
    sum += weight * plane.sum;
    if (node != 1) moments[axis] += float(node - 1) * weight * plane.sum;
    moments[outer] += weight * plane.first;
    moments[inner] += weight * overCentres(stencil.axes[outer], below.first, middle.first, above.first).sum;
  }

  FaceSample result;
  result.value = sum;
  UNROLL for (int i = 0; i < 3; ++i) {
    FloatN fromNodeZero = stencil.axes[i].within - (i == axis ? 0.0f : 0.5f);
    result.gradient[i] = 4.0f * (moments[i] - fromNodeZero * sum);  // The spline's variance is 1/4.
  }
  return result;
}

/// In such a cell no particle is ballistic. That saves a gather, and beside a collider the gather would count
/// the empty cells inside it.
const float carriedWholeFraction = 0.45f;
inline bool isCarriedWhole(IN(G2pArgs) args, uint cell) {
  return args.fraction.at[cell] > carriedWholeFraction;
}

/// 1 in the liquid, 0 in free flight.
inline FloatN carriedAt(IN(G2pArgs) args, FloatN fraction) {
  return clamp((fraction - args.flightRange.x) * (1.0f / (args.flightRange.y - args.flightRange.x)),
               FloatN(0.0f), FloatN(1.0f));
}

inline FloatN carriedShare(IN(G2pArgs) args, IN(Stencil) stencil) {
  FloatN layers[3];
  UNROLL for (int z = 0; z < 3; ++z) {
    FloatN lines[3];
    UNROLL for (int y = 0; y < 3; ++y) {
      lines[y] =
          overLine(stencil.axes[0], args.grid, args.fraction, 0, stencil.cell, ivec3(0, y - 1, z - 1), 0).sum;
    }
    layers[z] = overCentres(stencil.axes[1], lines[0], lines[1], lines[2]).sum;
  }
  return carriedAt(args, overCentres(stencil.axes[2], layers[0], layers[1], layers[2]).sum);
}

/// Linear between the cell's own two faces, which keeps the shift's divergence exact within the cell.
inline FloatN sampleShift(IN(G2pArgs) args, uint cell, int axis, FloatN within) {
  return mix(FloatN(faceValue(args.grid, args.shift, axis, cell, ivec3(0))),
             FloatN(faceValue(args.grid, args.shift, axis, cell, axisStep(axis))), within);
}

inline FloatN squaredGradient(IN(FaceSample) flow) {
  return flow.gradient[0] * flow.gradient[0] + flow.gradient[1] * flow.gradient[1] +
         flow.gradient[2] * flow.gradient[2];
}

inline FloatN flipShareAt(IN(G2pArgs) args, IN(FaceSample) x, IN(FaceSample) y, IN(FaceSample) z) {
  FloatN strainRate = sqrt(squaredGradient(x) + squaredGradient(y) + squaredGradient(z));
  return max(
      args.flip.ratio - args.step.at[0].duration * (args.flip.picRate + args.flip.picPerStrain * strainRate),
      FloatN(0.0f));
}

/// What the grid holds at a particle, for its motion along one axis.
struct Surroundings {
  FaceSample flow;

  FloatN flipShare;
  FloatN change;  ///< Any finite value, if that share is zero.
  FloatN shift;
  FloatN carried;
  FloatN corner;  ///< Of its tile.
};

/// A particle's offset and velocity along one axis.
struct AxisMotion {
  FloatN offset;
  FloatN velocity;
};

inline AxisMotion advanced(IN(G2pArgs) args, int axis, IN(AxisMotion) before, IN(Surroundings) at) {
  float duration = args.step.at[0].duration;
  FloatN flying = before.velocity + args.step.at[0].gravityKick[axis];
  FloatN velocity = mix(flying, mix(at.flow.value, before.velocity + at.change, at.flipShare), at.carried);
  FloatN drift = mix(flying, at.flow.value, at.carried);
  FloatN position = before.offset + duration * drift + at.shift;

  // Mirroring a little keeps particles from piling up in one plane, where density would miss half of them.
  FloatN inside = clamp(position, (args.walls.low[axis] - at.corner) + wallGap,
                        (args.walls.high[axis] - at.corner) - wallGap);
  FloatN overshoot = position - inside;
  AxisMotion after = {inside - clamp(overshoot, FloatN(-0.2f), FloatN(0.2f)),
                      where(overshoot * velocity > 0.0f, FloatN(0.0f), velocity)};
  return after;
}

inline FloatN affineEntry(IN(Surroundings) at, int along) { return at.carried * at.flow.gradient[along]; }

inline void advanceAlong(IN(G2pArgs) args, int axis, uint particle, IN(Surroundings) at) {
  uint place = uint(axis) * args.source.stride + particle;
  AxisMotion before = {load(args.source.offset, place), load(args.source.velocity, place)};
  AxisMotion after = advanced(args, axis, before, at);
  store(args.target.offset, place, after.offset);
  store(args.target.velocity, place, after.velocity);
  if (args.hasAffine != 0u)
    storeTriples(args.affine, placeOfGradient(args.source.stride, particle, axis), affineEntry(at, 0),
                 affineEntry(at, 1), affineEntry(at, 2));
}

#ifndef MENISCUS_SIMD
inline void g2p(IN(G2pArgs) args, uint particle) {
  uint cell = args.source.cell.at[particle];
  vec3 within = placeInCell(args.source, particle);
  Stencil stencil = stencilIn(cell, within.x, within.y, within.z);

  Surroundings at;
  at.carried = isCarriedWhole(args, cell) ? 1.0f : carriedShare(args, stencil);
  FaceSample flow[3];
  UNROLL for (int axis = 0; axis < 3; ++axis) flow[axis] =
      sampleFaces(args.grid, args.velocity, stencil, axis);
  at.flipShare = flipShareAt(args, flow[0], flow[1], flow[2]);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    at.flow = flow[axis];
    at.corner = float(tileCornerOf(args.source, particle)[axis]);
    at.change = at.flipShare > 0.0f ? sampleFaces(args.grid, args.change, stencil, axis).value : 0.0f;
    at.shift = sampleShift(args, cell, axis, within[axis]);
    advanceAlong(args, axis, particle, at);
  }
}
SIMD_KERNEL(g2p, G2pArgs, 200)
#endif

END_LANE_KERNELS

#endif
