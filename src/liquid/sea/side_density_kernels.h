#ifndef MENISCUS_LIQUID_SEA_SIDE_DENSITY_KERNELS_H
#define MENISCUS_LIQUID_SEA_SIDE_DENSITY_KERNELS_H

#include "linear/laplacian.h"
#include "liquid/boundary/container.h"

BEGIN_KERNELS

struct ExemptSeaSidesArgs {
  Equation equation;
  Bounds inner;  ///< Cells beyond it are exempt.
};

/// Beside a sea's side the density swings, since particles cross it whole. To correct that would raise and
/// lower the surface, and the side would answer with more flow. An item is a row.
inline void exemptSeaSides(IN(ExemptSeaSidesArgs) args, uint item) {
  uint first = cellOfRow(args.equation.matrix.rows.at[item], 0u);
  vec3 centre = cellCentre(cellAt(args.equation.matrix.grid, first));
  if (isWithin(args.inner, centre) && centre.x + float(rowLength) < args.inner.high.x) return;
  for (uint cell = first; cell < first + rowLength; ++cell, centre.x += 1.0f) {
    if (!isWithin(args.inner, centre)) storeRightSide(args.equation, cell, 0.0f);
  }
}
KERNEL(exemptSeaSides, ExemptSeaSidesArgs, 10)

END_KERNELS

#endif
