#ifndef MENISCUS_TESTS_TEST_KERNELS_H
#define MENISCUS_TESTS_TEST_KERNELS_H

#include "kernel/address_buffer.h"

BEGIN_KERNELS

struct AddToEachArgs {
  Uints values;
  uint amount;
};

inline void addToEach(IN(AddToEachArgs) args, uint item) { args.values.at[item] += args.amount; }
KERNEL(addToEach, AddToEachArgs, 1)

/// Claims to be so slow that a GPU has to split it.
struct AddSlowlyArgs {
  Uints values;
};

inline void addSlowly(IN(AddSlowlyArgs) args, uint item) { args.values.at[item] += item; }
KERNEL(addSlowly, AddSlowlyArgs, 1000000)

ADDRESS_BUFFER(Addresses, Uints)

/// Reaches a value through an address that is not among the arguments.
struct WriteIndirectlyArgs {
  Addresses addresses;
  uint value;
};

inline void writeIndirectly(IN(WriteIndirectlyArgs) args, uint item) {
  args.addresses.at[item].at[0] = args.value;
}
KERNEL(writeIndirectly, WriteIndirectlyArgs, 1)

struct Placement {
  mat3 turn;
  vec3 shifts[2];
};

struct PlacePointsArgs {
  float scale;
  Vec3s points;
  Placement placement;
};

inline void placePoints(IN(PlacePointsArgs) args, uint item) {
  args.points.at[item] =
      args.scale * (args.placement.turn * args.points.at[item]) + args.placement.shifts[item % 2u];
}
KERNEL(placePoints, PlacePointsArgs, 5)

END_KERNELS

#endif
