// A GPU's schedule of `sumWrenches`, with a workgroup for each solid.
#ifndef MENISCUS_LIQUID_BOUNDARY_WRENCH_GROUP_KERNELS_H
#define MENISCUS_LIQUID_BOUNDARY_WRENCH_GROUP_KERNELS_H

#include "kernel/group.h"
#include "liquid/boundary/wrench_kernels.h"

BEGIN_KERNELS

struct SumWrenchesInGroupsArgs {
  SumWrenchesArgs sum;
};
WIDE_GROUP_KERNEL(sumWrenchesInGroups, SumWrenchesInGroupsArgs, 500)

END_KERNELS

#ifdef WIDE_GROUP
/// The first thread stores it.
void sumWrenchesInGroups(SumWrenchesInGroupsArgs args, uint solid) {
  uint first = args.sum.starts.at[solid];
  uint end = args.sum.starts.at[solid + 1u];
  Wrench sum = {vec3(0.0f), vec3(0.0f)};
  FOR_THREADS(tally, first, end) addWrench(sum, args.sum.tallies.at[tally]);
  if (first < end) {
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      sum.force[axis] = sumInGroup(sum.force[axis]);
      sum.torque[axis] = sumInGroup(sum.torque[axis]);
    }
  }
  if (gl_LocalInvocationID.x == 0u) args.sum.sums.at[solid] = sum;
}
#endif

#endif
