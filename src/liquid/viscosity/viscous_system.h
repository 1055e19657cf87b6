#ifndef MENISCUS_LIQUID_VISCOSITY_VISCOUS_SYSTEM_H
#define MENISCUS_LIQUID_VISCOSITY_VISCOUS_SYSTEM_H

#include "linear/equation.h"

BEGIN_KERNELS

/// Faces beside a cell with a smaller liquid fraction may have no velocity, and take no part in viscosity.
const float leastViscousFraction = 0.01f;

/// The augmented Lagrangian's penalty on dilation, over the viscosity.
const float bulkRatio = 2.0f;

/// (inertia + strainᵀ stiffness strain) change = residual, for the change of velocity on the free faces.
///
/// Strain and stress have six components. The first three stretch a cell along an axis. Component 3 + a
/// shears the edge along axis a through the cell's lowest corner.
struct ViscousSystem {
  Grid grid;
  Uints rows;
  Floats inertia;  ///< On faces: mass, plus drag against solids. Zero unless the face is free.
  Floats stiffness;
  Floats bulk;  ///< On cells: the stiffness against dilation.
  Floats stress;
  Floats direction;
  Floats change;
  /// For each component: the preconditioner. The residual is its right side, and Ad lies in its scratch
  /// field.
  Equation equations[3];
};

END_KERNELS

#endif
