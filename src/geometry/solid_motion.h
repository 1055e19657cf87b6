// How a solid moves during one step, and how it treats what touches it. Lengths are in cells, and
// masses in cells of liquid.
#ifndef MENISCUS_GEOMETRY_SOLID_MOTION_H
#define MENISCUS_GEOMETRY_SOLID_MOTION_H

#include "kernel/dialect.h"

BEGIN_KERNELS

struct SolidMotion {
  vec3 centre;        ///< Of mass, for a free body.
  vec3 velocity;      ///< Of the centre.
  vec3 spin;          ///< Radians a second.
  float inverseMass;  ///< 0 unless the body is free.
  float friction;
  float restitution;
  float slip;
  float roughness;  ///< Negative where the law of the wall does not apply.
};
BUFFER(SolidMotions, SolidMotion)

inline vec3 velocityAt(IN(SolidMotion) motion, vec3 point) {
  return motion.velocity + cross(motion.spin, point - motion.centre);
}

END_KERNELS

#endif
