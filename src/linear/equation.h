#ifndef MENISCUS_LINEAR_EQUATION_H
#define MENISCUS_LINEAR_EQUATION_H

#include "grid/grid.h"
#include "kernel/address_buffer.h"

BEGIN_KERNELS

/// Minus the Laplacian, over liquid cells. Elsewhere every entry is zero, and so is every vector.
struct Laplacian {
  Grid grid;
  Uints rows;
  Floats couplings;  ///< On faces: how open the way between two liquid cells is.
  Floats diagonal;
  Floats dirichlet;  ///< The part of the diagonal that is due to air, as the next coarser level sees it.
};

struct Equation {
  Laplacian matrix;
  Floats rightSide;
  Floats solution;
  Floats scratch;
};

struct MultigridLevel {
  Equation equation;
  Uints rowCount;
};
ADDRESS_BUFFER(MultigridLevels, MultigridLevel)

END_KERNELS

#endif
