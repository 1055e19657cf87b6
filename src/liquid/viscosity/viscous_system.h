#ifndef MENISCUS_LIQUID_VISCOSITY_VISCOUS_SYSTEM_H
#define MENISCUS_LIQUID_VISCOSITY_VISCOUS_SYSTEM_H

#include "grid/grid.h"

BEGIN_KERNELS

/// Faces beside a cell with a smaller liquid fraction may have no velocity, and take no part in viscosity.
const float leastViscousFraction = 0.01f;

/// (inertia + strainᵀ stiffness strain) change = residual, for the change of velocity on the free faces.
///
/// Strain and stress have six components. The first three stretch a cell along an axis. Component 3 + a
/// shears the edge along axis a through the cell's lowest corner.
struct ViscousSystem {
  Grid grid;
  Uints rows;
  Floats inertia;  ///< On faces: mass, plus drag against solids. Zero unless the face is free.
  Floats stiffness;
  Floats inverseDiagonal;  ///< Zero unless the face is free.
  Floats stress;
  Floats residual;
  Floats direction;
  Floats change;
};

END_KERNELS

#endif
