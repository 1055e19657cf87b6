// Conjugate gradients on the viscous system, with its diagonal as the preconditioner.
#if defined(MENISCUS_LIQUID_VISCOSITY_VISCOUS_SOLVE_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_VISCOSITY_VISCOUS_SOLVE_KERNELS_H
#undef MENISCUS_LIQUID_VISCOSITY_VISCOUS_SOLVE_KERNELS_H
#else
#define MENISCUS_LIQUID_VISCOSITY_VISCOUS_SOLVE_KERNELS_H
#endif

#include "kernel/lanes.h"
#include "liquid/viscosity/viscous_system.h"

BEGIN_LANE_KERNELS

/// A face's neighbours in a field of strain's layout: along its own axis, and then across it.
struct StressPair {
  uint low;
  uint high;
};

inline StressPair stressesAround(IN(Grid) grid, int axis, int along, uint cell) {
  StressPair pair;
  pair.low = along == axis ? faceIndex(grid, axis, cell - grid.stride[axis])
                           : faceIndex(grid, 6 - axis - along, cell);
  pair.high = pair.low + grid.stride[along];
  return pair;
}

inline FloatN viscousForce(IN(ViscousSystem) system, int axis, uint cell) {
  FloatN force = 0.0f;
  UNROLL for (int along = 0; along < 3; ++along) {
    StressPair pair = stressesAround(system.grid, axis, along, cell);
    force += load(system.stress, pair.high) - load(system.stress, pair.low);
  }
  return force;
}

struct FindStressArgs {
  ViscousSystem system;
  Floats velocity;
};

/// The products sum to the matrix's quadratic form.
inline void findStress(IN(FindStressArgs) args, uint item) {
  IN(Grid) grid = args.system.grid;
  uint cell = cellOfItem(args.system.rows, item);
  FloatN form = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    int next = (axis + 1) % 3;
    int last = (axis + 2) % 3;
    uint face = faceIndex(grid, axis, cell);
    uint nextFace = faceIndex(grid, next, cell);
    uint lastFace = faceIndex(grid, last, cell);
    uint edge = faceIndex(grid, 3 + axis, cell);
    FloatN velocity = load(args.velocity, face);
    FloatN stretch = load(args.velocity, face + grid.stride[axis]) - velocity;
    FloatN shear = (load(args.velocity, nextFace) - load(args.velocity, nextFace - grid.stride[last])) +
                   (load(args.velocity, lastFace) - load(args.velocity, lastFace - grid.stride[next]));
    FloatN stretchStress = load(args.system.stiffness, face) * stretch;
    FloatN shearStress = load(args.system.stiffness, edge) * shear;
    store(args.system.stress, face, stretchStress);
    store(args.system.stress, edge, shearStress);
    form +=
        load(args.system.inertia, face) * velocity * velocity + stretchStress * stretch + shearStress * shear;
  }
  store(args.system.products, item, form);
}
LANE_KERNEL(findStress, FindStressArgs, 15)

struct StartViscousSolveArgs {
  ViscousSystem system;
  Floats guessAlignments;  ///< One for each item, to be summed.
};

/// Adds the stress's force to the residual, and takes the last step's answer as the first direction.
inline void startViscousSolve(IN(StartViscousSolveArgs) args, uint item) {
  IN(ViscousSystem) system = args.system;
  uint cell = cellOfItem(system.rows, item);
  FloatN norm = 0.0f;
  FloatN alignment = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(system.grid, axis, cell);
    FloatN diagonal = load(system.inertia, face);
    MaskN isFree = diagonal > 0.0f;
    UNROLL for (int along = 0; along < 3; ++along) {
      StressPair pair = stressesAround(system.grid, axis, along, cell);
      diagonal += load(system.stiffness, pair.low) + load(system.stiffness, pair.high);
    }
    FloatN inverse = where(isFree, 1.0f / max(diagonal, FloatN(1e-10f)), FloatN(0.0f));
    FloatN residual = load(system.residual, face) + viscousForce(system, axis, cell);
    FloatN guess = where(isFree, load(system.change, face), FloatN(0.0f));
    store(system.inverseDiagonal, face, inverse);
    store(system.residual, face, residual);
    store(system.direction, face, guess);
    store(system.change, face, FloatN(0.0f));
    norm += inverse * residual * residual;
    alignment += guess * residual;
  }
  store(system.products, item, norm);
  store(args.guessAlignments, item, alignment);
}
LANE_KERNEL(startViscousSolve, StartViscousSolveArgs, 25)

/// Of two sums on the device.
struct Quotient {
  Floats numerator;
  Floats denominator;
};

inline float valueOf(IN(Quotient) quotient) {
  return quotient.denominator.at[0] > 0.0f ? quotient.numerator.at[0] / quotient.denominator.at[0] : 0.0f;
}

struct DescendViscousArgs {
  ViscousSystem system;
  Quotient stepLength;
};

/// Expects the direction's stress. The products sum to the residual's preconditioned norm.
inline void descendViscous(IN(DescendViscousArgs) args, uint item) {
  IN(ViscousSystem) system = args.system;
  uint cell = cellOfItem(system.rows, item);
  float stepLength = valueOf(args.stepLength);
  FloatN norm = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(system.grid, axis, cell);
    FloatN direction = load(system.direction, face);
    FloatN residual = load(system.residual, face) - stepLength * (load(system.inertia, face) * direction -
                                                                  viscousForce(system, axis, cell));
    store(system.change, face, load(system.change, face) + stepLength * direction);
    store(system.residual, face, residual);
    norm += load(system.inverseDiagonal, face) * residual * residual;
  }
  store(system.products, item, norm);
}
LANE_KERNEL(descendViscous, DescendViscousArgs, 15)

struct TurnViscousArgs {
  ViscousSystem system;
  Quotient keptShare;
};

inline void turnViscous(IN(TurnViscousArgs) args, uint item) {
  IN(ViscousSystem) system = args.system;
  uint cell = cellOfItem(system.rows, item);
  float keptShare = valueOf(args.keptShare);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(system.grid, axis, cell);
    store(system.direction, face,
          load(system.inverseDiagonal, face) * load(system.residual, face) +
              keptShare * load(system.direction, face));
  }
}
LANE_KERNEL(turnViscous, TurnViscousArgs, 5)

END_LANE_KERNELS

#endif
