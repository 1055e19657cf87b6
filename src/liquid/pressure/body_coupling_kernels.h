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

BEGIN_KERNELS

/// A body's wrench is summed in this many parts, each over some lines of its box.
const uint talliesPerSolid = 128u;

struct Wrench {
  vec3 force;
  vec3 torque;  ///< About the motion's centre.
};
BUFFER(Wrenches, Wrench)

/// M⁻¹, as in SpatialMatrix. Zero unless the body is free.
struct Mobility {
  mat3 linear;
  mat3 coupling;
  mat3 angular;
};
BUFFER(Mobilities, Mobility)

struct TallyPressureArgs {
  CutFields cut;
  CellRegions regions;  ///< By solid; empty for one that is left out.
  Floats pressure;
  Wrenches tallies;
};

inline void tallyPressure(IN(TallyPressureArgs) args, uint tally) {
  uint solid = tally / talliesPerSolid;
  CellRegion region = args.regions.at[solid];
  vec3 centre = args.cut.container.colliders.motions.at[solid].centre;
  Wrench sum = {vec3(0.0f), vec3(0.0f)};
  for (uint line = tally % talliesPerSolid; line < uint(region.size.y * region.size.z);
       line += talliesPerSolid) {
    ivec3 cell = region.low + cellOfBox(ivec3(1, region.size.y, region.size.z), line);
    uint index = cellIndex(args.cut.grid, cell);
    for (int x = 0; x < region.size.x;
         ++x, ++cell.x, index = neighbourOf(args.cut.grid, index, axisStep(0))) {
      float pressure = args.pressure.at[index];
      if (pressure == 0.0f || args.cut.solidDistance.at[index] >= faceReach) continue;
      uint sliverOwner = ownerOfSliver(args.cut, index);
      UNROLL for (int face = 0; face < 6; ++face) {
        CoveredSide side = coveredSide(args.cut, cell, sliverOwner, face / 2, face % 2);
        if (side.outwardArea == 0.0f || side.owner != solid) continue;
        vec3 force = vec3(0.0f);
        force[face / 2] = side.outwardArea * pressure;
        sum.force += force;
        sum.torque += cross(side.centre - centre, force);
      }
    }
  }
  args.tallies.at[tally] = sum;
}
KERNEL(tallyPressure, TallyPressureArgs, 500)

struct SumWrenchesArgs {
  Wrenches tallies;
  SolidMotions motions;
  Mobilities mobilities;
  Wrenches sums;
  SolidMotions responses;  ///< The accelerations that the sums give.
};

inline void sumWrenches(IN(SumWrenchesArgs) args, uint solid) {
  Wrench sum = {vec3(0.0f), vec3(0.0f)};
  for (uint tally = solid * talliesPerSolid; tally < (solid + 1u) * talliesPerSolid; ++tally) {
    sum.force += args.tallies.at[tally].force;
    sum.torque += args.tallies.at[tally].torque;
  }
  args.sums.at[solid] = sum;
  Mobility mobility = args.mobilities.at[solid];
  args.responses.at[solid].centre = args.motions.at[solid].centre;
  args.responses.at[solid].velocity = mobility.linear * sum.force + mobility.coupling * sum.torque;
  args.responses.at[solid].spin = sum.force * mobility.coupling + mobility.angular * sum.torque;
}
KERNEL(sumWrenches, SumWrenchesArgs, 200)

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

END_KERNELS

#endif
