#if defined(MENISCUS_LINEAR_MULTIGRID_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LINEAR_MULTIGRID_KERNELS_H
#undef MENISCUS_LINEAR_MULTIGRID_KERNELS_H
#else
#define MENISCUS_LINEAR_MULTIGRID_KERNELS_H
#endif

#include "linear/laplacian.h"

BEGIN_LANE_KERNELS

inline uint parentOf(IN(Grid) fine, IN(Grid) coarse, uint cell) {
  return cellIndex(coarse, (cellAt(fine, cell) - fine.low) >> 1);
}

struct Children {
  uint first;
  MaskN exist;  ///< A coarse row can run past the end of the fine grid.
};

inline Children childrenOf(IN(Grid) fine, IN(Grid) coarse, uint cell) {
  ivec3 parent = cellAt(coarse, cell);
  Children children;
  children.first = cellIndex(fine, min(2 * parent, fine.size - 2) + fine.low);
  children.exist =
      laneNumber() < float(all(lessThan(2 * parent, fine.size)) ? fine.size.x / 2 - parent.x : 0);
  return children;
}

/// Sums the children; with an axis, only the four on its low side.
inline FloatN sumOfChildren(IN(Grid) fine, IN(Children) children, Floats field, int axis) {
  uint first = axis < 0 ? children.first : faceIndex(fine, axis, children.first);
  FloatN sum = 0.0f;
  UNROLL for (uint z = 0u; z < 2u; ++z) {
    UNROLL for (uint y = 0u; y < 2u; ++y) {
      if ((axis == 1 && y == 1u) || (axis == 2 && z == 1u)) continue;
      uint pair = first + y * fine.stride.y + z * fine.stride.z;
      sum += loadFirstOfPair(field, pair);
      if (axis != 0) sum += loadSecondOfPair(field, pair);
    }
  }
  return where(children.exist, sum, FloatN(0.0f));
}

#ifndef MENISCUS_SIMD
struct MarkParentRowsArgs {
  Laplacian fine;
  Grid coarse;
  Uints marks;
};

inline void markParentRows(IN(MarkParentRowsArgs) args, uint item) {
  uint parent = parentOf(args.fine.grid, args.coarse, args.fine.rows.at[item] * rowLength);
  atomicWrite(args.marks.at[parent / rowLength], 1u);
}
KERNEL(markParentRows, MarkParentRowsArgs, 4)
#endif

struct CoarsenCouplingsArgs {
  Laplacian fine;
  Laplacian coarse;
};

/// Half of the Galerkin product for constant interpolation, which in the bulk is the Laplacian again.
inline void coarsenCouplings(IN(CoarsenCouplingsArgs) args, uint item) {
  uint cell = cellOfItem(args.coarse.rows, item);
  Children children = childrenOf(args.fine.grid, args.coarse.grid, cell);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    store(args.coarse.couplings, faceIndex(args.coarse.grid, axis, cell),
          0.5f * sumOfChildren(args.fine.grid, children, args.fine.couplings, axis));
  }
  store(args.coarse.dirichlet, cell, 0.5f * sumOfChildren(args.fine.grid, children, args.fine.dirichlet, -1));
}
LANE_KERNEL(coarsenCouplings, CoarsenCouplingsArgs, 25)

struct SumDiagonalArgs {
  Laplacian matrix;
};

inline void sumDiagonal(IN(SumDiagonalArgs) args, uint item) {
  uint cell = cellOfItem(args.matrix.rows, item);
  FloatN sum = load(args.matrix.dirichlet, cell);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.matrix.grid, axis, cell);
    sum +=
        load(args.matrix.couplings, face) + load(args.matrix.couplings, face + args.matrix.grid.stride[axis]);
  }
  store(args.matrix.diagonal, cell, sum);
}
LANE_KERNEL(sumDiagonal, SumDiagonalArgs, 3)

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
  FloatN residual = load(args.rightSide, cell) - applyLaplacian(args.matrix, args.before, cell);
  store(args.after, cell, load(args.before, cell) + args.weight * overDiagonal(args.matrix, cell, residual));
}
LANE_KERNEL(sweep, SweepArgs, 8)

inline SweepArgs sweepFromScratch(IN(Equation) equation, float weight) {
  SweepArgs args = {equation.matrix, equation.rightSide, equation.scratch, equation.solution, weight, 0u};
  return args;
}

inline SweepArgs sweepToScratch(IN(Equation) equation, float weight) {
  SweepArgs args = {equation.matrix, equation.rightSide, equation.solution, equation.scratch, weight, 0u};
  return args;
}

struct SweepAndAlignArgs {
  SweepArgs sweep;
  Floats alignments;
};

inline void sweepAndAlign(IN(SweepAndAlignArgs) args, uint item) {
  sweep(args.sweep, item);
  uint cell = cellOfItem(args.sweep.matrix.rows, item);
  store(args.alignments, item, load(args.sweep.rightSide, cell) * load(args.sweep.after, cell));
}
LANE_KERNEL(sweepAndAlign, SweepAndAlignArgs, 8)

struct FindResidualArgs {
  Equation equation;
};

inline void findResidual(IN(FindResidualArgs) args, uint item) {
  uint cell = cellOfItem(args.equation.matrix.rows, item);
  store(args.equation.scratch, cell,
        load(args.equation.rightSide, cell) -
            applyLaplacian(args.equation.matrix, args.equation.solution, cell));
}
LANE_KERNEL(findResidual, FindResidualArgs, 8)

struct RestrictResidualArgs {
  Equation fine;
  Equation coarse;
};

inline void restrictResidual(IN(RestrictResidualArgs) args, uint item) {
  uint cell = cellOfItem(args.coarse.matrix.rows, item);
  Children children = childrenOf(args.fine.matrix.grid, args.coarse.matrix.grid, cell);
  storeRightSide(args.coarse, cell, sumOfChildren(args.fine.matrix.grid, children, args.fine.scratch, -1));
}
LANE_KERNEL(restrictResidual, RestrictResidualArgs, 16)

struct AddCorrectionArgs {
  Equation fine;
  Equation coarse;
};

inline void addCorrection(IN(AddCorrectionArgs) args, uint item) {
  uint cell = cellOfItem(args.fine.matrix.rows, item);
  FloatN correction =
      loadEachTwice(args.coarse.solution, parentOf(args.fine.matrix.grid, args.coarse.matrix.grid, cell));
  store(args.fine.solution, cell,
        where(load(args.fine.matrix.diagonal, cell) > 0.0f, load(args.fine.solution, cell) + correction,
              FloatN(0.0f)));
}
LANE_KERNEL(addCorrection, AddCorrectionArgs, 8)

END_LANE_KERNELS

#endif
