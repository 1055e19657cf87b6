#ifndef MENISCUS_LINEAR_EQUATION_H
#define MENISCUS_LINEAR_EQUATION_H

#include "grid/grid.h"

BEGIN_KERNELS

/// Minus the Laplacian, over liquid cells. Elsewhere every entry is zero, and so is every vector.
struct Laplacian {
  Grid grid;
  Uints rows;
  Floats couplings;  ///< On faces: how open the way between two liquid cells is.
  Floats diagonal;
  Floats dirichlet;  ///< The diagonal's part from p = 0 at the free surface, for the next coarser level.
  Uints isBulk;      ///< By pair of rows, for those listed: whether all couplings may be taken as 1.
};

struct Equation {
  Laplacian matrix;
  Floats rightSide;
  Floats solution;
  Floats scratch;
};

END_KERNELS

#ifdef __cplusplus
namespace meniscus {

/// For a pass over the rest of its list, from an even row.
inline Equation fromRow(Equation equation, uint row) {
  equation.matrix.rows.at += row;
  return equation;
}
inline Floats fromRow(Floats terms, uint row) { return {terms.at + std::size_t{row} * rowLength}; }

}  // namespace meniscus
#endif

#endif
