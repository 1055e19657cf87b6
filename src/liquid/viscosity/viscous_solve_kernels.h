// PCG's passes for the viscous system. The preconditioner is the diagonal (Jacobi), so z is never stored, and
// convergence is measured by r·z.
#if defined(MENISCUS_LIQUID_VISCOSITY_VISCOUS_SOLVE_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_VISCOSITY_VISCOUS_SOLVE_KERNELS_H
#undef MENISCUS_LIQUID_VISCOSITY_VISCOUS_SOLVE_KERNELS_H
#else
#define MENISCUS_LIQUID_VISCOSITY_VISCOUS_SOLVE_KERNELS_H
#endif

#include "grid/stencil.h"
#include "linear/pcg_scalars.h"
#include "liquid/viscosity/viscous_system.h"

BEGIN_LANE_KERNELS

/// Of a field laid out as strain is: the entry on one side of a face of component `axis`, along `along`.
inline FloatN loadBesideFace(IN(Grid) grid, Floats field, int axis, int along, uint cell, int side) {
  return along == axis ? loadFace(grid, field, axis, cell, (side - 1) * axisStep(axis))
                       : loadFace(grid, field, 6 - axis - along, cell, side * axisStep(along));
}

/// The divergence of the stress.
inline FloatN viscousForce(IN(ViscousSystem) system, int axis, uint cell) {
  FloatN force = 0.0f;
  UNROLL for (int along = 0; along < 3; ++along) {
    force += loadBesideFace(system.grid, system.stress, axis, along, cell, 1) -
             loadBesideFace(system.grid, system.stress, axis, along, cell, 0);
  }
  return force;
}

struct FindStressArgs {
  ViscousSystem system;
  Floats velocity;
  Floats products;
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
    FloatN stretch = loadSide(grid, args.velocity, axis, cell, 1) - velocity;
    FloatN shear =
        (load(args.velocity, nextFace) - loadFace(grid, args.velocity, next, cell, -axisStep(last))) +
        (load(args.velocity, lastFace) - loadFace(grid, args.velocity, last, cell, -axisStep(next)));
    FloatN stretchStress = load(args.system.stiffness, face) * stretch;
    FloatN shearStress = load(args.system.stiffness, edge) * shear;
    store(args.system.stress, face, stretchStress);
    store(args.system.stress, edge, shearStress);
    form +=
        load(args.system.inertia, face) * velocity * velocity + stretchStress * stretch + shearStress * shear;
  }
  store(args.products, item, form);
}
LANE_KERNEL(findStress, FindStressArgs, 15)

struct StartViscousSolveArgs {
  ViscousSystem system;
  Floats products;
};

/// Adds the force of the present stress to the right side, and inverts the diagonal.
inline void startViscousSolve(IN(StartViscousSolveArgs) args, uint item) {
  IN(ViscousSystem) system = args.system;
  uint cell = cellOfItem(system.rows, item);
  FloatN norm = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(system.grid, axis, cell);
    FloatN diagonal = load(system.inertia, face);
    MaskN isFree = diagonal > 0.0f;
    UNROLL for (int along = 0; along < 3; ++along) {
      diagonal += loadBesideFace(system.grid, system.stiffness, axis, along, cell, 0) +
                  loadBesideFace(system.grid, system.stiffness, axis, along, cell, 1);
    }
    FloatN inverse = where(isFree, 1.0f / max(diagonal, FloatN(1e-10f)), FloatN(0.0f));
    FloatN residual = load(system.residual, face) + viscousForce(system, axis, cell);
    store(system.inverseDiagonal, face, inverse);
    store(system.residual, face, residual);
    norm += inverse * residual * residual;
  }
  store(args.products, item, norm);
}
LANE_KERNEL(startViscousSolve, StartViscousSolveArgs, 20)

struct TakeViscousGuessArgs {
  ViscousSystem system;
  Floats products;
};

inline void takeViscousGuess(IN(TakeViscousGuessArgs) args, uint item) {
  IN(ViscousSystem) system = args.system;
  uint cell = cellOfItem(system.rows, item);
  FloatN product = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(system.grid, axis, cell);
    FloatN guess = where(load(system.inertia, face) > 0.0f, load(system.change, face), FloatN(0.0f));
    store(system.direction, face, guess);
    store(system.change, face, FloatN(0.0f));
    product += guess * load(system.residual, face);
  }
  store(args.products, item, product);
}
LANE_KERNEL(takeViscousGuess, TakeViscousGuessArgs, 6)

struct AdvanceViscousArgs {
  ViscousSystem system;
  Floats products;
  LineSearch search;
};

/// Expects the direction's stress, from which it finishes Ad.
inline void advanceViscous(IN(AdvanceViscousArgs) args, uint item) {
  IN(ViscousSystem) system = args.system;
  uint cell = cellOfItem(system.rows, item);
  float alpha = takeAlpha(args.search, item);
  FloatN norm = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(system.grid, axis, cell);
    FloatN direction = load(system.direction, face);
    FloatN residual = load(system.residual, face) -
                      alpha * (load(system.inertia, face) * direction - viscousForce(system, axis, cell));
    store(system.change, face, load(system.change, face) + alpha * direction);
    store(system.residual, face, residual);
    norm += load(system.inverseDiagonal, face) * residual * residual;
  }
  store(args.products, item, norm);
}
LANE_KERNEL(advanceViscous, AdvanceViscousArgs, 15)

struct UpdateViscousDirectionArgs {
  ViscousSystem system;
  Quotient beta;
};

inline void updateViscousDirection(IN(UpdateViscousDirectionArgs) args, uint item) {
  IN(ViscousSystem) system = args.system;
  uint cell = cellOfItem(system.rows, item);
  float beta = valueOf(args.beta);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(system.grid, axis, cell);
    store(system.direction, face,
          load(system.inverseDiagonal, face) * load(system.residual, face) +
              beta * load(system.direction, face));
  }
}
LANE_KERNEL(updateViscousDirection, UpdateViscousDirectionArgs, 5)

END_LANE_KERNELS

#endif
