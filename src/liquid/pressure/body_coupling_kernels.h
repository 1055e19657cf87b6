// Two-way coupling of pressure and rigid bodies (Batty, Bertails and Bridson 2007).
//
// Let J take pressures to a body's force and torque: over each face, the area that the body covers times the
// pressure difference across it. Then Jᵀ takes the body's velocity and spin to the flux that it adds to each
// cell. So a free body with mass matrix M adds Jᵀ M⁻¹ J to the pressure matrix. That term is symmetric, so
// PCG still applies, and the body is stable however light it is.
#ifndef MENISCUS_LIQUID_PRESSURE_BODY_COUPLING_KERNELS_H
#define MENISCUS_LIQUID_PRESSURE_BODY_COUPLING_KERNELS_H

#include "linear/equation.h"
#include "liquid/boundary/collider_flux.h"
#include "liquid/boundary/wrench_kernels.h"

BEGIN_KERNELS

struct TallyPressureArgs {
  CutFields cut;
  WrenchParts parts;
  Floats pressure;
  Wrenches tallies;
};

inline void addPressureOfCell(IN(TallyPressureArgs) args, uint solid, uint index, INOUT(Wrench) sum) {
  float pressure = args.pressure.at[index];
  if (pressure == 0.0f || args.cut.solidDistance.at[index] >= faceReach) return;
  vec3 centre = args.cut.container.colliders.motions.at[solid].centre;
  ivec3 cell = cellAt(args.cut.grid, index);
  uint sliverOwner = ownerOfSliver(args.cut, index);
  UNROLL for (int face = 0; face < 6; ++face) {
    CoveredSide side = coveredSide(args.cut, cell, sliverOwner, face / 2, face % 2);
    if (side.outwardArea == 0.0f || side.owner != solid) continue;
    vec3 force = vec3(0.0f);
    force[face / 2] = side.outwardArea * pressure;
    addForce(sum, side.centre - centre, force);
  }
}

inline void tallyPressure(IN(TallyPressureArgs) args, uint tally) {
  WrenchPart part = args.parts.at[tally];
  Wrench sum = {vec3(0.0f), vec3(0.0f)};
  for (int number = 0; number < cellsOfPart(part); ++number)
    addPressureOfCell(args, part.solid, cellOfPart(part, number), sum);
  args.tallies.at[tally] = sum;
}
KERNEL(tallyPressure, TallyPressureArgs, 500)

struct RespondToWrenchesArgs {
  SumWrenchesArgs sum;
  SolidMotions motions;
  Mobilities mobilities;
  SolidMotions responses;  ///< The accelerations that the sums give.
};

inline void storeResponse(IN(RespondToWrenchesArgs) args, uint solid) {
  Wrench response = timesMatrix(args.mobilities.at[solid], args.sum.sums.at[solid]);
  args.responses.at[solid].centre = args.motions.at[solid].centre;
  args.responses.at[solid].velocity = response.force;
  args.responses.at[solid].spin = response.torque;
}

inline void respondToWrenches(IN(RespondToWrenchesArgs) args, uint solid) {
  sumWrenches(args.sum, solid);
  storeResponse(args, solid);
}
KERNEL(respondToWrenches, RespondToWrenchesArgs, 200)

struct AddColliderOutflowArgs {
  CutFields cut;
  Laplacian matrix;
  SolidMotions motions;
  Floats sums;
  float scale;
};

/// Adds Jᵀ times the motions.
inline void addColliderOutflow(IN(AddColliderOutflowArgs) args, uint item) {
  uint index = cellOfItem(args.matrix.rows, item);
  if (args.matrix.diagonal.at[index] != 0.0f)
    args.sums.at[index] += args.scale * colliderOutflow(args.cut, args.motions, index);
}
KERNEL(addColliderOutflow, AddColliderOutflowArgs, 10)

struct AddDeformationOutflowArgs {
  CutFields cut;
  Laplacian matrix;
  Floats sums;
  float scale;
};

inline void addDeformationOutflow(IN(AddDeformationOutflowArgs) args, uint item) {
  uint index = cellOfItem(args.matrix.rows, item);
  if (args.matrix.diagonal.at[index] != 0.0f)
    args.sums.at[index] += args.scale * deformationOutflow(args.cut, index);
}
KERNEL(addDeformationOutflow, AddDeformationOutflowArgs, 10)

END_KERNELS

#endif
