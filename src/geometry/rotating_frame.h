#ifndef MENISCUS_GEOMETRY_ROTATING_FRAME_H
#define MENISCUS_GEOMETRY_ROTATING_FRAME_H

#include "kernel/dialect.h"

BEGIN_KERNELS

/// How a tank turns, in its own axes.
struct RotatingFrame {
  vec3 pivot;
  vec3 spin;
  vec3 angularAcceleration;
};

/// Euler's, the centrifugal and Coriolis' acceleration of what moves in the tank.
inline vec3 inertialAcceleration(IN(RotatingFrame) frame, vec3 point, vec3 velocity) {
  vec3 arm = point - frame.pivot;
  return -cross(frame.angularAcceleration, arm) - cross(frame.spin, cross(frame.spin, arm) + 2.0f * velocity);
}

END_KERNELS

#endif
