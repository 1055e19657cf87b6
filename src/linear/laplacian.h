// The seven-point matrix of the pressure equation, on any level of the multigrid.
#if defined(MENISCUS_LINEAR_LAPLACIAN_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LINEAR_LAPLACIAN_H
#undef MENISCUS_LINEAR_LAPLACIAN_H
#else
#define MENISCUS_LINEAR_LAPLACIAN_H
#endif

#include "grid/stencil.h"
#include "linear/equation.h"

BEGIN_LANE_KERNELS

/// The weights of two Jacobi sweeps: reciprocal Chebyshev roots on [1/3, 2], which is the part of the
/// spectrum that a coarser grid cannot represent.
const float gentleSweep = 0.5695f;
const float boldSweep = 1.7319f;

inline bool isInBulk(IN(Laplacian) matrix, uint cell) { return matrix.isBulk.at[cell / 16u] != 0u; }

inline FloatN applyLaplacian(IN(Laplacian) matrix, Floats values, uint item) {
  uint ahead = cellAhead(matrix.rows, item);
  prefetchField(matrix.grid, matrix.diagonal, 1, ahead);
  prefetchField(matrix.grid, values, 1, ahead);
  uint cell = cellOfItem(matrix.rows, item);
  FloatN diagonal = load(matrix.diagonal, cell);
  FloatN result = diagonal * load(values, cell);
  if (isInBulk(matrix, cell)) {
    UNROLL for (int axis = 0; axis < 3; ++axis) result -=
        loadCell(matrix.grid, values, cell, -axisStep(axis)) +
        loadCell(matrix.grid, values, cell, axisStep(axis));
    return where(diagonal > 0.0f, result, FloatN(0.0f));
  }
  prefetchField(matrix.grid, matrix.couplings, 3, ahead);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    result -= loadSide(matrix.grid, matrix.couplings, axis, cell, 0) *
                  loadCell(matrix.grid, values, cell, -axisStep(axis)) +
              loadSide(matrix.grid, matrix.couplings, axis, cell, 1) *
                  loadCell(matrix.grid, values, cell, axisStep(axis));
  }
  return result;
}

inline FloatN overDiagonal(IN(Laplacian) matrix, uint cell, FloatN value) {
  return value / max(load(matrix.diagonal, cell), FloatN(1e-10f));
}

/// Sets a right-hand side, and with it the first sweep of a cycle, which needs no neighbours.
inline void storeRightSide(IN(Equation) equation, uint cell, FloatN value) {
  FloatN rightSide = where(load(equation.matrix.diagonal, cell) > 0.0f, value, FloatN(0.0f));
  store(equation.rightSide, cell, rightSide);
  store(equation.scratch, cell, gentleSweep * overDiagonal(equation.matrix, cell, rightSide));
}

END_LANE_KERNELS

#endif
