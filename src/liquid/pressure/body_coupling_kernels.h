// Two-way coupling of pressure and rigid bodies (Batty, Bertails and Bridson 2007).
//
// Let J take pressures to a body's force and torque: over each face, the area that the body covers times the
// pressure difference across it. Then Jᵀ takes the body's velocity and spin to the flux that it adds to each
// cell. So a free body with mass matrix M adds Jᵀ M⁻¹ J to the pressure matrix. That term is symmetric, so
// PCG still applies, and the body is stable however light it is.
#ifndef MENISCUS_LIQUID_PRESSURE_BODY_COUPLING_KERNELS_H
#define MENISCUS_LIQUID_PRESSURE_BODY_COUPLING_KERNELS_H

#include "linear/equation.h"
#include "liquid/boundary/cut_fields.h"

BEGIN_KERNELS

/// A body's wrench is summed in this many parts, each over some lines of its box.
const uint talliesPerSolid = 128u;

struct Wrench {
  vec3 force;
  vec3 torque;  ///< About the motion's centre.
};
BUFFER(Wrenches, Wrench)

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
      if (abs(args.cut.solidDistance.at[index]) > 2.0f || args.cut.nearestSolid.at[index] != solid) continue;
      for (int axis = 0; axis < 3; ++axis) {
        float difference =
            cellValue(args.cut.grid, args.pressure, index, -axisStep(axis)) - args.pressure.at[index];
        if (difference == 0.0f || args.cut.solidDistance.at[index] >= faceReach) continue;
        vec3 force = vec3(0.0f);
        force[axis] = solidArea(args.cut, cell, axis) * difference;
        sum.force += force;
        sum.torque += cross(faceCentre(cell, axis) - centre, force);
      }
    }
  }
  args.tallies.at[tally] = sum;
}
KERNEL(tallyPressure, TallyPressureArgs, 500)

struct SumWrenchesArgs {
  Wrenches tallies;
  Wrenches sums;
};

inline void sumWrenches(IN(SumWrenchesArgs) args, uint solid) {
  Wrench sum = {vec3(0.0f), vec3(0.0f)};
  for (uint tally = solid * talliesPerSolid; tally < (solid + 1u) * talliesPerSolid; ++tally) {
    sum.force += args.tallies.at[tally].force;
    sum.torque += args.tallies.at[tally].torque;
  }
  args.sums.at[solid] = sum;
}
KERNEL(sumWrenches, SumWrenchesArgs, 200)

/// The motion after a wrench has acted for `duration`.
inline SolidMotion afterWrench(IN(SolidMotion) motion, IN(Wrench) wrench, float duration) {
  SolidMotion result = motion;
  result.velocity += duration * motion.inverseMass * wrench.force;
  result.spin += duration * (motion.inverseInertia * wrench.torque);
  return result;
}

struct AddBodyResponseArgs {
  CutFields cut;
  Laplacian matrix;
  Wrenches wrenches;
  Floats sums;
};

inline void addBodyResponse(IN(AddBodyResponseArgs) args, uint item) {
  uint index = cellOfItem(args.matrix.rows, item);
  if (args.cut.solidDistance.at[index] > 2.0f || args.matrix.diagonal.at[index] == 0.0f) return;
  float outflow = 0.0f;
  for (int face = 0; face < 6; ++face) {
    int axis = face >> 1;
    ivec3 cell = cellAt(args.cut.grid, index);
    cell[axis] += face & 1;
    uint owner = cellIndex(args.cut.grid, cell);
    if (args.cut.solidDistance.at[owner] >= faceReach) continue;
    uint solid = args.cut.nearestSolid.at[owner];
    SolidMotion resting = args.cut.container.colliders.motions.at[solid];
    resting.velocity = vec3(0.0f);
    resting.spin = vec3(0.0f);
    vec3 acceleration =
        velocityAt(afterWrench(resting, args.wrenches.at[solid], 1.0f), faceCentre(cell, axis));
    outflow += ((face & 1) != 0 ? 1.0f : -1.0f) * solidArea(args.cut, cell, axis) * acceleration[axis];
  }
  args.sums.at[index] += outflow;
}
KERNEL(addBodyResponse, AddBodyResponseArgs, 10)

END_KERNELS

#endif
