// The passes of the V-cycle in multigrid.h: coarsening of the matrix, damped Jacobi smoothing, restriction by
// summing a parent's children, and piecewise-constant prolongation.
#if defined(MENISCUS_LINEAR_MULTIGRID_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LINEAR_MULTIGRID_KERNELS_H
#undef MENISCUS_LINEAR_MULTIGRID_KERNELS_H
#else
#define MENISCUS_LINEAR_MULTIGRID_KERNELS_H
#endif

#include "grid/coarsening.h"
#include "linear/laplacian.h"

BEGIN_LANE_KERNELS

#ifndef MENISCUS_SIMD
struct MarkParentRowsArgs {
  Laplacian fine;
  Uints marks;
};

inline void markParentRows(IN(MarkParentRowsArgs) args, uint item) {
  uint parent = parentOf(args.fine.grid, cellOfRow(args.fine.rows.at[item], 0u));
  atomicWrite(args.marks.at[rowOf(parent)], 1u);
}
KERNEL(markParentRows, MarkParentRowsArgs, 4)
#endif

/// Whether couplings of 1 would give the cell's row of the matrix. Vectors are zero outside the matrix, so
/// that holds at the free surface and at walls between cells too.
inline MaskN hasPlainCouplings(IN(Laplacian) matrix, uint cell) {
  MaskN isPlain = FloatN(0.0f) == 0.0f;
  UNROLL for (int face = 0; face < 6; ++face) {
    isPlain =
        isPlain && (loadSide(matrix.grid, matrix.couplings, face / 2, cell, face % 2) == 1.0f ||
                    loadCell(matrix.grid, matrix.diagonal, cell, acrossFace(face / 2, face % 2)) == 0.0f);
  }
  return isPlain || load(matrix.diagonal, cell) == 0.0f;
}

/// `cell` is the first of a pair of rows.
inline void flagBulk(IN(Laplacian) matrix, uint cell) {
  bool isBulk = true;
  for (uint next = cell; next < cell + 2u * rowLength && isBulk; next += laneCount)
    isBulk = inAllLanes(hasPlainCouplings(matrix, next));
  matrix.isBulk.at[cell / 16u] = isBulk ? 1u : 0u;
}

struct FindBulkArgs {
  Laplacian matrix;
};

inline void findBulk(IN(FindBulkArgs) args, uint item) {
  if (item % 16u == 0u) flagBulk(args.matrix, cellOfItem(args.matrix.rows, item));
}
WIDE_LANE_KERNEL(findBulk, FindBulkArgs, 4)

struct CoarsenCouplingsArgs {
  Laplacian fine;
  Laplacian coarse;
  float dirichletShare;
  uint unused;
};

/// Half of the Galerkin product for constant interpolation, which in the bulk is the Laplacian again.
inline FloatN coarseCoupling(IN(Laplacian) fine, IN(Children) children, int axis) {
  return 0.5f * sumOfChildren(fine.grid, children, fine.couplings, axis);
}

inline void coarsenCouplings(IN(CoarsenCouplingsArgs) args, uint item) {
  uint cell = cellOfItem(args.coarse.rows, item);
  Children children = childrenOf(args.coarse.grid, cell);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    store(args.coarse.couplings, faceIndex(args.coarse.grid, axis, cell),
          coarseCoupling(args.fine, children, axis));
  }
  store(args.coarse.dirichlet, cell,
        args.dirichletShare * sumOfChildren(args.fine.grid, children, args.fine.dirichlet, -1));
}
LANE_KERNEL(coarsenCouplings, CoarsenCouplingsArgs, 25)

struct SumDiagonalArgs {
  Laplacian matrix;
};

inline void sumDiagonal(IN(SumDiagonalArgs) args, uint item) {
  uint cell = cellOfItem(args.matrix.rows, item);
  FloatN sum = load(args.matrix.dirichlet, cell);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    sum += loadSide(args.matrix.grid, args.matrix.couplings, axis, cell, 0) +
           loadSide(args.matrix.grid, args.matrix.couplings, axis, cell, 1);
  }
  store(args.matrix.diagonal, cell, sum);
}
WIDE_LANE_KERNEL(sumDiagonal, SumDiagonalArgs, 3)

struct SweepArgs {
  Laplacian matrix;
  Floats rightSide;
  Floats before;
  Floats after;
  float weight;
  uint unused;
};

inline void sweep(IN(SweepArgs) args, uint item) {
  uint cell = cellOfItem(args.matrix.rows, item);
  FloatN residual = load(args.rightSide, cell) - applyLaplacian(args.matrix, args.before, item);
  store(args.after, cell, load(args.before, cell) + args.weight * overDiagonal(args.matrix, cell, residual));
}
WIDE_LANE_KERNEL(sweep, SweepArgs, 8)

inline SweepArgs sweepFromScratch(IN(Equation) equation, float weight) {
  SweepArgs args = {equation.matrix, equation.rightSide, equation.scratch, equation.solution, weight, 0u};
  return args;
}

inline SweepArgs sweepToScratch(IN(Equation) equation, float weight) {
  SweepArgs args = {equation.matrix, equation.rightSide, equation.solution, equation.scratch, weight, 0u};
  return args;
}

struct SweepAndMultiplyArgs {
  SweepArgs sweep;
  Floats products;
};

/// The cycle's last sweep, which also gives PCG the terms of r·z.
inline void sweepAndMultiply(IN(SweepAndMultiplyArgs) args, uint item) {
  sweep(args.sweep, item);
  uint cell = cellOfItem(args.sweep.matrix.rows, item);
  store(args.products, item, load(args.sweep.rightSide, cell) * load(args.sweep.after, cell));
}
WIDE_LANE_KERNEL(sweepAndMultiply, SweepAndMultiplyArgs, 8)

struct FindResidualArgs {
  Equation equation;
};

inline void findResidual(IN(FindResidualArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  store(args.equation.scratch, cell,
        load(args.equation.rightSide, cell) -
            applyLaplacian(args.equation.matrix, args.equation.solution, item));
}
WIDE_LANE_KERNEL(findResidual, FindResidualArgs, 8)

struct RestrictResidualArgs {
  Equation fine;
  Equation coarse;
};

inline void restrictResidual(IN(RestrictResidualArgs) args, uint item) {
  uint cell = cellOfItem(args.coarse.matrix.rows, item);
  Children children = childrenOf(args.coarse.matrix.grid, cell);
  storeRightSide(args.coarse, cell, sumOfChildren(args.fine.matrix.grid, children, args.fine.scratch, -1));
}
LANE_KERNEL(restrictResidual, RestrictResidualArgs, 16)

struct AddCorrectionArgs {
  Equation fine;
  Equation coarse;
};

inline void addCorrection(IN(AddCorrectionArgs) args, uint item) {
  uint cell = cellOfItem(args.fine.matrix.rows, item);
  FloatN correction = loadParent(args.fine.matrix.grid, args.coarse.solution, cell);
  store(args.fine.solution, cell,
        where(load(args.fine.matrix.diagonal, cell) > 0.0f, load(args.fine.solution, cell) + correction,
              FloatN(0.0f)));
}
WIDE_LANE_KERNEL(addCorrection, AddCorrectionArgs, 8)

END_LANE_KERNELS

#endif
