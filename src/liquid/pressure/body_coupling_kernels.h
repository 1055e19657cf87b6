// Pressure and solids, both ways (Batty, Bertails and Bridson 2007).
//
// The solid part of a face carries its solid's velocity into the divergence, and the pressure difference
// across it back to the solid. One is the transpose of the other, so a free body's response is a symmetric
// term of the pressure equation, and stable however light the body is.
#ifndef MENISCUS_LIQUID_PRESSURE_BODY_COUPLING_KERNELS_H
#define MENISCUS_LIQUID_PRESSURE_BODY_COUPLING_KERNELS_H

#include "linear/equation.h"
#include "liquid/boundary/cut_fields.h"

BEGIN_KERNELS

/// A solid covers part of a face only within this of the centres on either side.
const float faceReach = 1.2f;
const uint talliesPerSolid = 128u;

struct Wrench {
  vec3 force;
  vec3 torque;  ///< About the motion's centre.
};
BUFFER(Wrenches, Wrench)

struct FindColliderFluxArgs {
  CutFields cut;
  Floats flux;
  CellRegion region;
};

inline void findColliderFlux(IN(FindColliderFluxArgs) args, uint item) {
  ivec3 cell = args.region.low + cellOfBox(args.region.size, item);
  uint index = cellIndex(args.cut.grid, cell);
  for (int axis = 0; axis < 3; ++axis) {
    float flux = 0.0f;
    if (args.cut.solidDistance.at[index] < faceReach) {
      vec3 velocity =
          velocityAt(args.cut.container.motions.at[args.cut.nearestSolid.at[index]], faceCentre(cell, axis));
      flux = solidArea(args.cut, cell, axis) * velocity[axis];
    }
    args.flux.at[faceIndex(args.cut.grid, axis, index)] = flux;
  }
}
KERNEL(findColliderFlux, FindColliderFluxArgs, 20)

struct TallyPressureArgs {
  CutFields cut;
  CellRegions regions;  ///< By solid; empty for one that is left out.
  Floats pressure;
  Wrenches tallies;
};

inline void tallyPressure(IN(TallyPressureArgs) args, uint tally) {
  uint solid = tally / talliesPerSolid;
  CellRegion region = args.regions.at[solid];
  vec3 centre = args.cut.container.motions.at[solid].centre;
  Wrench sum = {vec3(0.0f), vec3(0.0f)};
  for (uint line = tally % talliesPerSolid; line < uint(region.size.y * region.size.z);
       line += talliesPerSolid) {
    ivec3 cell = region.low + cellOfBox(ivec3(1, region.size.y, region.size.z), line);
    uint index = cellIndex(args.cut.grid, cell);
    for (int x = 0; x < region.size.x; ++x, ++cell.x, ++index) {
      if (abs(args.cut.solidDistance.at[index]) > 2.0f || args.cut.nearestSolid.at[index] != solid) continue;
      for (int axis = 0; axis < 3; ++axis) {
        float difference = args.pressure.at[index - args.cut.grid.stride[axis]] - args.pressure.at[index];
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
    SolidMotion resting = args.cut.container.motions.at[solid];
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
