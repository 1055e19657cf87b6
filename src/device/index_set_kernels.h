#ifndef MENISCUS_DEVICE_INDEX_SET_KERNELS_H
#define MENISCUS_DEVICE_INDEX_SET_KERNELS_H

#include "kernel/dialect.h"

BEGIN_KERNELS

struct ListMarkedArgs {
  Uints marks;
  Uints slots;
  Uints members;
};

inline void listMarked(IN(ListMarkedArgs) args, uint index) {
  if (args.marks.at[index] != 0u) args.members.at[args.slots.at[index]] = index;
}
KERNEL(listMarked, ListMarkedArgs, 1)

END_KERNELS

#endif
