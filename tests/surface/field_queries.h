// A kernel that follows rays through the liquid's field.
#ifndef MENISCUS_TESTS_FIELD_QUERIES_H
#define MENISCUS_TESTS_FIELD_QUERIES_H

#include "surface/field_rays.h"

BEGIN_KERNELS

struct Line {
  vec3 origin;
  vec3 direction;  ///< Unit.
  uint startsInLiquid;
};
BUFFER(Lines, Line)

/// From the line's origin; farAway for none.
struct Crossings {
  float first;
  float second;
  vec3 firstNormal;
};
BUFFER(CrossingLists, Crossings)

struct CrossFieldArgs {
  Field field;
  Lines lines;
  CrossingLists crossings;
};

inline void crossField(IN(CrossFieldArgs) args, uint item) {
  Line line = args.lines.at[item];
  bool isInLiquid = line.startsInLiquid != 0u;
  Crossings found = {farAway, farAway, vec3(0.0f)};
  found.first =
      intersectField(args.field, line.origin, line.direction, vec2(0.0f, 1e6f), isInLiquid).distance;
  if (found.first < farAway) {
    vec3 point = line.origin + found.first * line.direction;
    found.firstNormal = normalize(smoothGradient(args.field, point));
    found.second = found.first +
                   intersectField(args.field, point, line.direction, vec2(0.0f, 1e6f), !isInLiquid).distance;
  }
  args.crossings.at[item] = found;
}
KERNEL(crossField, CrossFieldArgs, 500)

END_KERNELS

#endif
