// A kernel that reports what rays meet.
#ifndef MENISCUS_TESTS_RAY_QUERIES_H
#define MENISCUS_TESTS_RAY_QUERIES_H

#include "render/accel/traversal.h"

BEGIN_KERNELS

struct RayQuery {
  vec3 origin;
  vec3 direction;
  vec2 range;
  uint isFromLiquid;
};

struct RayAnswer {
  FieldHit liquid;
  ShapeHit solid;
};

BUFFER(RayQueries, RayQuery)
BUFFER(RayAnswers, RayAnswer)

struct AnswerRaysArgs {
  Acceleration acceleration;
  Field liquid;
  Shapes solids;
  RayQueries queries;
  RayAnswers answers;
};

inline void answerRays(IN(AnswerRaysArgs) args, uint item) {
  RayQuery ray = args.queries.at[item];
  args.answers.at[item].solid =
      traceSolids(args.acceleration, args.solids, ray.origin, ray.direction, ray.range.y);
  args.answers.at[item].liquid = traceLiquid(args.acceleration, args.liquid, ray.origin, ray.direction,
                                             ray.range, ray.isFromLiquid != 0u);
}
RAY_KERNEL(answerRays, AnswerRaysArgs, 500)

END_KERNELS

#endif
