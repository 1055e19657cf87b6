// Sums of force and torque over the cells around each solid, in a fixed order.
#ifndef MENISCUS_LIQUID_BOUNDARY_WRENCH_KERNELS_H
#define MENISCUS_LIQUID_BOUNDARY_WRENCH_KERNELS_H

#include "liquid/boundary/cut_fields.h"

BEGIN_KERNELS

/// A solid's wrench is summed in parts, each over the cells near it in one layer along z of one tile.
struct WrenchPart {
  uint solid;
  uint first;  ///< The index of its first cell.
  ivec2 size;
};
BUFFER(WrenchParts, WrenchPart)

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

inline void addWrench(INOUT(Wrench) sum, IN(Wrench) term) {
  sum.force += term.force;
  sum.torque += term.torque;
}

inline int cellsOfPart(IN(WrenchPart) part) { return part.size.x * part.size.y; }

inline uint cellOfPart(IN(WrenchPart) part, int number) {
  return part.first + numberInBox(ivec3(tileSide), ivec3(number % part.size.x, number / part.size.x, 0));
}

struct SumWrenchesArgs {
  Wrenches tallies;  ///< By part.
  Uints starts;      ///< Of each solid's parts.
  Wrenches sums;
};

inline void sumWrenches(IN(SumWrenchesArgs) args, uint solid) {
  Wrench sum = {vec3(0.0f), vec3(0.0f)};
  for (uint tally = args.starts.at[solid]; tally < args.starts.at[solid + 1u]; ++tally)
    addWrench(sum, args.tallies.at[tally]);
  args.sums.at[solid] = sum;
}
KERNEL(sumWrenches, SumWrenchesArgs, 200)

/// The product with a symmetric 6 × 6 matrix.
inline Wrench timesMatrix(IN(Mobility) matrix, IN(Wrench) wrench) {
  Wrench product = {matrix.linear * wrench.force + matrix.coupling * wrench.torque,
                    wrench.force * matrix.coupling + matrix.angular * wrench.torque};
  return product;
}

struct KickBodiesArgs {
  SolidMotions motions;
  Mobilities mobilities;
  Wrenches wrenches;
  float duration;
};

inline void kickBodies(IN(KickBodiesArgs) args, uint solid) {
  Wrench response = timesMatrix(args.mobilities.at[solid], args.wrenches.at[solid]);
  args.motions.at[solid].velocity += args.duration * response.force;
  args.motions.at[solid].spin += args.duration * response.torque;
}
KERNEL(kickBodies, KickBodiesArgs, 20)

END_KERNELS

#endif
