// A GPU's schedule of the bodies' term in each iteration of the solve: a thread for each cell around a body,
// and then a workgroup for each body.
#ifndef MENISCUS_LIQUID_PRESSURE_BODY_GROUP_KERNELS_H
#define MENISCUS_LIQUID_PRESSURE_BODY_GROUP_KERNELS_H

#include "liquid/boundary/wrench_group_kernels.h"
#include "liquid/pressure/body_coupling_kernels.h"

BEGIN_KERNELS

/// A workgroup has one part, which is at most a layer of a tile.
struct TallyPressureByCellsArgs {
  TallyPressureArgs tally;
};
GROUP_KERNEL(tallyPressureByCells, TallyPressureByCellsArgs, 20)

struct RespondInGroupsArgs {
  RespondToWrenchesArgs respond;
};
WIDE_GROUP_KERNEL(respondInGroups, RespondInGroupsArgs, 500)

END_KERNELS

#ifdef WIDE_GROUP
void respondInGroups(RespondInGroupsArgs args, uint solid) {
  sumWrenchesInGroups(SumWrenchesInGroupsArgs(args.respond.sum), solid);
  if (gl_LocalInvocationID.x == 0u) storeResponse(args.respond, solid);
}
#elif !defined(__cplusplus)
shared Wrench wrenchOfCell[workgroupSize];

void tallyPressureByCells(TallyPressureByCellsArgs args, uint item) {
  WrenchPart part = args.tally.parts.at[item / workgroupSize];
  int thread = int(gl_LocalInvocationID.x);
  Wrench sum = {vec3(0.0f), vec3(0.0f)};
  if (thread < cellsOfPart(part)) addPressureOfCell(args.tally, part.solid, cellOfPart(part, thread), sum);
  wrenchOfCell[thread] = sum;
  barrier();
  if (thread == 0) {
    for (int other = 1; other < cellsOfPart(part); ++other) addWrench(sum, wrenchOfCell[other]);
    args.tally.tallies.at[item / workgroupSize] = sum;
  }
  barrier();
}
#endif

#endif
