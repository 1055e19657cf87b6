// The vector passes of conjugate gradients. The residual is the multigrid's right side, the preconditioned
// residual is its solution, and every scalar stays on the device.
#if defined(MENISCUS_LINEAR_CONJUGATE_GRADIENT_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LINEAR_CONJUGATE_GRADIENT_KERNELS_H
#undef MENISCUS_LINEAR_CONJUGATE_GRADIENT_KERNELS_H
#else
#define MENISCUS_LINEAR_CONJUGATE_GRADIENT_KERNELS_H
#endif

#include "linear/laplacian.h"

BEGIN_LANE_KERNELS

inline float ratioOrZero(Floats numerator, Floats denominator) {
  return denominator.at[0] > 0.0f ? numerator.at[0] / denominator.at[0] : 0.0f;
}

struct MultiplyCellsArgs {
  Uints rows;
  Floats left;
  Floats right;
  Floats products;
};

inline void multiplyCells(IN(MultiplyCellsArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  store(args.products, item, load(args.left, cell) * load(args.right, cell));
}
LANE_KERNEL(multiplyCells, MultiplyCellsArgs, 2)

struct TakeGuessAsDirectionArgs {
  Laplacian matrix;
  Floats unknown;
  Floats direction;
};

inline void takeGuessAsDirection(IN(TakeGuessAsDirectionArgs) args, uint item) {
  uint cell = cellOfItem(args.matrix.rows, item);
  store(args.direction, cell,
        where(load(args.matrix.diagonal, cell) > 0.0f, load(args.unknown, cell), FloatN(0.0f)));
  store(args.unknown, cell, FloatN(0.0f));
}
LANE_KERNEL(takeGuessAsDirection, TakeGuessAsDirectionArgs, 2)

struct TurnDirectionArgs {
  Equation equation;
  Floats direction;
  Floats alignment;
  Floats lastAlignment;
};

inline void turnDirection(IN(TurnDirectionArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  store(args.direction, cell,
        load(args.equation.solution, cell) +
            ratioOrZero(args.alignment, args.lastAlignment) * load(args.direction, cell));
}
LANE_KERNEL(turnDirection, TurnDirectionArgs, 2)

struct ApplyToDirectionArgs {
  Equation equation;
  Floats direction;
  Floats products;
};

inline void applyToDirection(IN(ApplyToDirectionArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  FloatN applied = applyLaplacian(args.equation.matrix, args.direction, cell);
  store(args.equation.scratch, cell, applied);
  store(args.products, item, applied * load(args.direction, cell));
}
LANE_KERNEL(applyToDirection, ApplyToDirectionArgs, 8)

/// The squared norms of the right side and of a residual, and the square of the tolerance.
inline bool isAboveTolerance(float rightSide, float residual, float tolerance) {
  return residual > tolerance * rightSide;
}

struct DescendArgs {
  Equation equation;
  Floats direction;
  Floats unknown;
  Floats alignment;
  Floats curvature;
  Floats products;
  Floats rightSideSquared;
  Floats residualSquared;  ///< Before this descent.
  float toleranceSquared;
};

/// Stands still once the tolerance is met, so that iterations may be queued without waiting for the last.
inline void descend(IN(DescendArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  bool isNeeded =
      isAboveTolerance(args.rightSideSquared.at[0], args.residualSquared.at[0], args.toleranceSquared);
  float stepLength = isNeeded ? ratioOrZero(args.alignment, args.curvature) : 0.0f;
  FloatN residual = load(args.equation.rightSide, cell) - stepLength * load(args.equation.scratch, cell);
  store(args.unknown, cell, load(args.unknown, cell) + stepLength * load(args.direction, cell));
  storeRightSide(args.equation, cell, residual);
  store(args.products, item, residual * residual);
}
LANE_KERNEL(descend, DescendArgs, 8)

END_LANE_KERNELS

#endif
