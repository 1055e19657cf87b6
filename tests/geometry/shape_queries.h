// Kernels that put questions to shapes.
#ifndef MENISCUS_TESTS_SHAPE_QUERIES_H
#define MENISCUS_TESTS_SHAPE_QUERIES_H

#include "geometry/shape_rays.h"
#include "geometry/shape_sdf.h"

BEGIN_KERNELS

struct PointAnswer {
  NearestShape nearest;
  vec3 normal;
};
BUFFER(PointAnswers, PointAnswer)

struct QueryPointsArgs {
  Shapes shapes;
  Vec3s points;
  PointAnswers answers;
};

inline void queryPoints(IN(QueryPointsArgs) args, uint item) {
  vec3 point = args.points.at[item];
  NearestShape nearest = nearestShape(args.shapes, point);
  args.answers.at[item].nearest = nearest;
  if (nearest.distance < farAway)
    args.answers.at[item].normal = shapeNormal(args.shapes, nearest.index, point);
}
KERNEL(queryPoints, QueryPointsArgs, 100)

struct QueryRay {
  vec3 origin;
  vec3 direction;
};
BUFFER(QueryRays, QueryRay)
BUFFER(ShapeHits, ShapeHit)

struct CastRaysArgs {
  Shapes shapes;
  QueryRays rays;
  ShapeHits hits;
  float limit;
};

inline void castRays(IN(CastRaysArgs) args, uint item) {
  args.hits.at[item] = intersectShapes(args.shapes, args.rays.at[item].origin,
                                       normalize(args.rays.at[item].direction), args.limit);
}
KERNEL(castRays, CastRaysArgs, 200)

END_KERNELS

#endif
