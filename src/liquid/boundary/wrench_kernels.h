// Sums of force and torque over the cells around each solid, in a fixed order.
#ifndef MENISCUS_LIQUID_BOUNDARY_WRENCH_KERNELS_H
#define MENISCUS_LIQUID_BOUNDARY_WRENCH_KERNELS_H

#include "liquid/boundary/cut_fields.h"

BEGIN_KERNELS

/// A solid's wrench is summed in this many parts, each over some lines of its box.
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

inline void addForce(INOUT(Wrench) sum, vec3 arm, vec3 force) {
  sum.force += force;
  sum.torque += cross(arm, force);
}

inline uint linesOf(IN(CellRegion) region) { return uint(region.size.y * region.size.z); }

inline ivec3 startOfLine(IN(CellRegion) region, uint line) {
  return region.low + cellOfBox(ivec3(1, region.size.y, region.size.z), line);
}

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

/// The product with a symmetric 6 × 6 matrix.
inline Wrench timesMatrix(IN(Mobility) matrix, IN(Wrench) wrench) {
  Wrench product = {matrix.linear * wrench.force + matrix.coupling * wrench.torque,
                    wrench.force * matrix.coupling + matrix.angular * wrench.torque};
  return product;
}

END_KERNELS

#endif
