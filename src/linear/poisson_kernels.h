// PCG's vector passes for the Poisson equation. The residual r is the multigrid's right side, z is its
// solution, and Ad lies in its scratch field. Each pass has a function that returns a cell's term of
// a dot product, which a GPU sums without storing it.
#if defined(MENISCUS_LINEAR_POISSON_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LINEAR_POISSON_KERNELS_H
#undef MENISCUS_LINEAR_POISSON_KERNELS_H
#else
#define MENISCUS_LINEAR_POISSON_KERNELS_H
#endif

#include "linear/laplacian.h"
#include "linear/pcg_scalars.h"

BEGIN_LANE_KERNELS

/// Where there is a field, a cell's residual counts as itself over 1 + `factor` times that. It is zero in the
/// bulk.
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

inline FloatN multiplyCell(IN(MultiplyCellsArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  return discounted(args.discount, cell, load(args.left, cell) * load(args.right, cell));
}

inline void multiplyCells(IN(MultiplyCellsArgs) args, uint item) {
  store(args.products, item, multiplyCell(args, item));
}
WIDE_LANE_KERNEL(multiplyCells, MultiplyCellsArgs, 2)

struct TakePoissonGuessArgs {
  Equation equation;
  Floats unknown;
  Floats direction;
  Floats products;
};

inline FloatN takeGuessOfCell(IN(TakePoissonGuessArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  FloatN guess =
      where(load(args.equation.matrix.diagonal, cell) > 0.0f, load(args.unknown, cell), FloatN(0.0f));
  store(args.direction, cell, guess);
  store(args.unknown, cell, FloatN(0.0f));
  return load(args.equation.rightSide, cell) * guess;
}

inline void takePoissonGuess(IN(TakePoissonGuessArgs) args, uint item) {
  store(args.products, item, takeGuessOfCell(args, item));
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

inline FloatN applyMatrixToCell(IN(ApplyPoissonMatrixArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  FloatN applied = applyLaplacian(args.equation.matrix, args.direction, item);
  store(args.equation.scratch, cell, applied);
  return applied * load(args.direction, cell);
}

inline void applyPoissonMatrix(IN(ApplyPoissonMatrixArgs) args, uint item) {
  store(args.products, item, applyMatrixToCell(args, item));
}
WIDE_LANE_KERNEL(applyPoissonMatrix, ApplyPoissonMatrixArgs, 8)

struct AdvancePoissonArgs {
  Equation equation;
  Floats direction;
  Floats unknown;
  Floats products;
  LineSearch search;
  ResidualDiscount discount;
  uint sweeps;  ///< As `storeRightSide`. Otherwise the residual must be zero outside the matrix already.
  uint unused;
};

inline FloatN advanceCell(IN(AdvancePoissonArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  float alpha = takeAlpha(args.search, item);
  FloatN residual = load(args.equation.rightSide, cell) - alpha * load(args.equation.scratch, cell);
  store(args.unknown, cell, load(args.unknown, cell) + alpha * load(args.direction, cell));
  if (args.sweeps != 0u) {
    storeRightSide(args.equation, cell, residual);
  } else {
    store(args.equation.rightSide, cell, residual);
  }
  if (isInBulk(args.equation.matrix, cell)) return residual * residual;
  return discounted(args.discount, cell, residual * residual);
}

inline void advancePoisson(IN(AdvancePoissonArgs) args, uint item) {
  store(args.products, item, advanceCell(args, item));
}
WIDE_LANE_KERNEL(advancePoisson, AdvancePoissonArgs, 8)

END_LANE_KERNELS

#endif
