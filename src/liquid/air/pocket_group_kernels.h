// A GPU's schedule of a field's mean over each pocket: one workgroup sums a pocket, and spreads the mean.
#ifndef MENISCUS_LIQUID_AIR_POCKET_GROUP_KERNELS_H
#define MENISCUS_LIQUID_AIR_POCKET_GROUP_KERNELS_H

#include "kernel/group.h"
#include "liquid/air/components.h"

BEGIN_KERNELS

struct AveragePocketsArgs {
  Components set;
  Floats compliance;
  Floats field;
  Uints numberCount;
  uint workgroups;  ///< They take the components in turn.
};
WIDE_GROUP_KERNEL(averagePockets, AveragePocketsArgs, 2000)

END_KERNELS

#ifdef WIDE_GROUP
void averagePockets(AveragePocketsArgs args, uint workgroup) {
  for (uint number = workgroup + 1u; number < args.numberCount.at[0]; number += args.workgroups) {
    uint first = args.set.starts.at[number];
    uint end = args.set.starts.at[number + 1u];
    float sum = 0.0f;
    FOR_THREADS(place, first, end) sum += args.field.at[cellInOrder(args.set, place)];
    float mean = sumInGroup(sum) / float(max(end - first, 1u));
    FOR_THREADS(place, first, end) {
      uint cell = cellInOrder(args.set, place);
      if (args.compliance.at[cell] != 0.0f) args.field.at[cell] = mean;
    }
  }
}
#endif

#endif
