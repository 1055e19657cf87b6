// PCG's passes for the viscous system. By Korn's inequality it is close to a Laplacian for each component, so
// the preconditioner is a multigrid cycle on each of those. Convergence is measured by r² over the diagonal.
#if defined(MENISCUS_LIQUID_VISCOSITY_VISCOUS_SOLVE_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_VISCOSITY_VISCOUS_SOLVE_KERNELS_H
#undef MENISCUS_LIQUID_VISCOSITY_VISCOUS_SOLVE_KERNELS_H
#else
#define MENISCUS_LIQUID_VISCOSITY_VISCOUS_SOLVE_KERNELS_H
#endif

#include "linear/laplacian.h"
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

inline FloatN dilationOf(IN(Grid) grid, Floats velocity, uint cell) {
  FloatN dilation = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) dilation +=
      loadSide(grid, velocity, axis, cell, 1) - loadSide(grid, velocity, axis, cell, 0);
  return dilation;
}

struct FindStressArgs {
  ViscousSystem system;
  Floats velocity;
  Floats multiplier;  ///< Read if hasMultiplier.
  uint hasMultiplier;
};

inline void findStress(IN(FindStressArgs) args, uint item) {
  IN(Grid) grid = args.system.grid;
  uint cell = cellOfItem(args.system.rows, item);
  FloatN dilation = dilationOf(grid, args.velocity, cell);
  if (args.hasMultiplier != 0u) dilation += load(args.multiplier, cell);
  FloatN suction = load(args.system.bulk, cell) * dilation;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    int next = (axis + 1) % 3;
    int last = (axis + 2) % 3;
    uint face = faceIndex(grid, axis, cell);
    uint edge = faceIndex(grid, 3 + axis, cell);
    FloatN stretch = loadSide(grid, args.velocity, axis, cell, 1) - load(args.velocity, face);
    FloatN shear = (loadSide(grid, args.velocity, next, cell, 0) -
                    loadFace(grid, args.velocity, next, cell, -axisStep(last))) +
                   (loadSide(grid, args.velocity, last, cell, 0) -
                    loadFace(grid, args.velocity, last, cell, -axisStep(next)));
    store(args.system.stress, face, load(args.system.stiffness, face) * stretch + suction);
    store(args.system.stress, edge, load(args.system.stiffness, edge) * shear);
  }
}
WIDE_LANE_KERNEL(findStress, FindStressArgs, 15)

struct UpdateMultiplierArgs {
  ViscousSystem system;
  Floats velocity;
  Floats multiplier;
};

/// Uzawa's step. The leak bounds it in a cell whose faces are all held.
inline void updateMultiplier(IN(UpdateMultiplierArgs) args, uint item) {
  const float kept = 0.999f;
  uint cell = cellOfItem(args.system.rows, item);
  FloatN multiplier = kept * load(args.multiplier, cell) +
                      (1.0f + 1.0f / bulkRatio) * dilationOf(args.system.grid, args.velocity, cell);
  store(args.multiplier, cell, where(load(args.system.bulk, cell) > 0.0f, multiplier, FloatN(0.0f)));
}
WIDE_LANE_KERNEL(updateMultiplier, UpdateMultiplierArgs, 3)

struct BuildComponentMatricesArgs {
  ViscousSystem system;
};

inline void buildComponentMatrices(IN(BuildComponentMatricesArgs) args, uint item) {
  IN(ViscousSystem) system = args.system;
  uint cell = cellOfItem(system.rows, item);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    IN(Laplacian) matrix = system.equations[axis].matrix;
    FloatN diagonal = loadSide(system.grid, system.inertia, axis, cell, 0);
    FloatN dirichlet = diagonal;
    MaskN isFree = diagonal > 0.0f;
    UNROLL for (int along = 0; along < 3; ++along) {
      UNROLL for (int side = 0; side < 2; ++side) {
        FloatN link = where(isFree, loadBesideFace(system.grid, system.stiffness, axis, along, cell, side),
                            FloatN(0.0f));
        MaskN isCoupled = loadFace(system.grid, system.inertia, axis, cell, acrossFace(along, side)) > 0.0f;
        if (side == 0)
          store(matrix.couplings, faceIndex(system.grid, along, cell), where(isCoupled, link, FloatN(0.0f)));
        diagonal += link;
        dirichlet += where(isCoupled, FloatN(0.0f), link);
      }
    }
    store(matrix.diagonal, cell, diagonal);
    store(matrix.dirichlet, cell, dirichlet);
  }
}
WIDE_LANE_KERNEL(buildComponentMatrices, BuildComponentMatricesArgs, 25)

/// Returns its term of the norm.
inline FloatN storeResidual(IN(Equation) equation, uint cell, FloatN residual) {
  storeRightSide(equation, cell, residual);
  return load(equation.rightSide, cell) * load(equation.scratch, cell) * (1.0f / gentleSweep);
}

struct StartViscousSolveArgs {
  ViscousSystem system;
  Floats products;
};

/// Adds the force of the present stress to the right side.
inline void startViscousSolve(IN(StartViscousSolveArgs) args, uint item) {
  IN(ViscousSystem) system = args.system;
  uint cell = cellOfItem(system.rows, item);
  FloatN norm = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    norm += storeResidual(system.equations[axis], cell,
                          load(system.equations[axis].rightSide, cell) + viscousForce(system, axis, cell));
  }
  store(args.products, item, norm);
}
WIDE_LANE_KERNEL(startViscousSolve, StartViscousSolveArgs, 20)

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
    product += guess * load(system.equations[axis].rightSide, cell);
  }
  store(args.products, item, product);
}
WIDE_LANE_KERNEL(takeViscousGuess, TakeViscousGuessArgs, 6)

struct MultiplyPreconditionedArgs {
  ViscousSystem system;
  Floats products;
};

inline void multiplyPreconditioned(IN(MultiplyPreconditionedArgs) args, uint item) {
  uint cell = cellOfItem(args.system.rows, item);
  FloatN product = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) product +=
      load(args.system.equations[axis].rightSide, cell) * load(args.system.equations[axis].solution, cell);
  store(args.products, item, product);
}
WIDE_LANE_KERNEL(multiplyPreconditioned, MultiplyPreconditionedArgs, 4)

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
          load(system.equations[axis].solution, cell) + beta * load(system.direction, face));
  }
}
WIDE_LANE_KERNEL(updateViscousDirection, UpdateViscousDirectionArgs, 5)

struct ApplyViscousMatrixArgs {
  ViscousSystem system;
  Floats products;
  uint hasBodies;  ///< The scratch fields then hold their drag.
};

/// Expects the direction's stress.
inline void applyViscousMatrix(IN(ApplyViscousMatrixArgs) args, uint item) {
  IN(ViscousSystem) system = args.system;
  uint cell = cellOfItem(system.rows, item);
  FloatN product = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(system.grid, axis, cell);
    FloatN inertia = load(system.inertia, face);
    FloatN applied = inertia * load(system.direction, face) - viscousForce(system, axis, cell);
    if (args.hasBodies != 0u) applied -= load(system.equations[axis].scratch, cell);
    applied = where(inertia > 0.0f, applied, FloatN(0.0f));
    store(system.equations[axis].scratch, cell, applied);
    product += applied * load(system.direction, face);
  }
  store(args.products, item, product);
}
WIDE_LANE_KERNEL(applyViscousMatrix, ApplyViscousMatrixArgs, 12)

struct AdvanceViscousArgs {
  ViscousSystem system;
  Floats products;
  LineSearch search;
};

inline void advanceViscous(IN(AdvanceViscousArgs) args, uint item) {
  IN(ViscousSystem) system = args.system;
  uint cell = cellOfItem(system.rows, item);
  float alpha = takeAlpha(args.search, item);
  FloatN norm = 0.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    IN(Equation) equation = system.equations[axis];
    uint face = faceIndex(system.grid, axis, cell);
    store(system.change, face, load(system.change, face) + alpha * load(system.direction, face));
    norm +=
        storeResidual(equation, cell, load(equation.rightSide, cell) - alpha * load(equation.scratch, cell));
  }
  store(args.products, item, norm);
}
WIDE_LANE_KERNEL(advanceViscous, AdvanceViscousArgs, 12)

END_LANE_KERNELS

#endif
