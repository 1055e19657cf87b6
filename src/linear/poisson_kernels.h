// PCG's vector passes for the Poisson equation. The residual r is the multigrid's right side, z is its
// solution, and Ad lies in its scratch field.
#if defined(MENISCUS_LINEAR_POISSON_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LINEAR_POISSON_KERNELS_H
#undef MENISCUS_LINEAR_POISSON_KERNELS_H
#else
#define MENISCUS_LINEAR_POISSON_KERNELS_H
#endif

#include "linear/laplacian.h"
#include "linear/pcg_scalars.h"

BEGIN_LANE_KERNELS

/// Where there is a field, a cell's residual counts as itself over 1 + `factor` times that.
struct ResidualDiscount {
  Floats field;
  float factor;  ///< Zero without one.
  uint unused;
};

inline FloatN discounted(IN(ResidualDiscount) discount, uint cell, FloatN squared) {
  if (discount.factor == 0.0f) return squared;
  FloatN scale = 1.0f + discount.factor * load(discount.field, cell);
  return squared / (scale * scale);
}

struct MultiplyCellsArgs {
  Uints rows;
  Floats left;
  Floats right;
  Floats products;
  ResidualDiscount discount;
};

inline void multiplyCells(IN(MultiplyCellsArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  store(args.products, item, discounted(args.discount, cell, load(args.left, cell) * load(args.right, cell)));
}
WIDE_LANE_KERNEL(multiplyCells, MultiplyCellsArgs, 2)

struct TakePoissonGuessArgs {
  Equation equation;
  Floats unknown;
  Floats direction;
  Floats products;
};

inline void takePoissonGuess(IN(TakePoissonGuessArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  FloatN guess =
      where(load(args.equation.matrix.diagonal, cell) > 0.0f, load(args.unknown, cell), FloatN(0.0f));
  store(args.direction, cell, guess);
  store(args.unknown, cell, FloatN(0.0f));
  store(args.products, item, load(args.equation.rightSide, cell) * guess);
}
WIDE_LANE_KERNEL(takePoissonGuess, TakePoissonGuessArgs, 3)

struct UpdatePoissonDirectionArgs {
  Equation equation;
  Floats direction;
  Quotient beta;
};

inline void updatePoissonDirection(IN(UpdatePoissonDirectionArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  store(args.direction, cell,
        load(args.equation.solution, cell) + valueOf(args.beta) * load(args.direction, cell));
}
WIDE_LANE_KERNEL(updatePoissonDirection, UpdatePoissonDirectionArgs, 2)

struct ApplyPoissonMatrixArgs {
  Equation equation;
  Floats direction;
  Floats products;
};

inline void applyPoissonMatrix(IN(ApplyPoissonMatrixArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  FloatN applied = applyLaplacian(args.equation.matrix, args.direction, item);
  store(args.equation.scratch, cell, applied);
  store(args.products, item, applied * load(args.direction, cell));
}
WIDE_LANE_KERNEL(applyPoissonMatrix, ApplyPoissonMatrixArgs, 8)

struct AdvancePoissonArgs {
  Equation equation;
  Floats direction;
  Floats unknown;
  Floats products;
  LineSearch search;
  ResidualDiscount discount;
};

inline void advancePoisson(IN(AdvancePoissonArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  float alpha = takeAlpha(args.search, item);
  FloatN residual = load(args.equation.rightSide, cell) - alpha * load(args.equation.scratch, cell);
  store(args.unknown, cell, load(args.unknown, cell) + alpha * load(args.direction, cell));
  storeRightSide(args.equation, cell, residual);
  store(args.products, item, discounted(args.discount, cell, residual * residual));
}
WIDE_LANE_KERNEL(advancePoisson, AdvancePoissonArgs, 8)

END_LANE_KERNELS

#endif
