// The inertial forces in a tank that turns. They act as those of force_kernels.h do, but on one axis after
// another: Coriolis' force then neither adds energy nor needs a copy of the velocity.
#ifndef MENISCUS_LIQUID_SOURCES_FRAME_KERNELS_H
#define MENISCUS_LIQUID_SOURCES_FRAME_KERNELS_H

#include "geometry/rotating_frame.h"
#include "liquid/particles/particles.h"
#include "liquid/step_state.h"

BEGIN_KERNELS

struct TurnFacesArgs {
  Grid grid;
  Uints rows;
  Floats velocity;
  StepLengths step;
  RotatingFrame frame;
  int axis;
};

inline void turnFaces(IN(TurnFacesArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  vec3 velocity = vec3(0.0f);
  for (int other = 0; other < 3; ++other) {
    for (int corner = 0; corner < 4 && other != args.axis; ++corner)
      velocity[other] +=
          0.25f * faceValue(args.grid, args.velocity, other, cell,
                            (corner & 1) * axisStep(other) - (corner >> 1) * axisStep(args.axis));
  }
  vec3 acceleration =
      inertialAcceleration(args.frame, faceCentre(cellAt(args.grid, cell), args.axis), velocity);
  args.velocity.at[faceIndex(args.grid, args.axis, cell)] +=
      args.step.at[0].kickDuration * acceleration[args.axis];
}
KERNEL(turnFaces, TurnFacesArgs, 30)

struct TurnParticlesArgs {
  Particles particles;
  StepLengths step;
  RotatingFrame frame;
};

inline void turnParticles(IN(TurnParticlesArgs) args, uint particle) {
  vec3 position = positionOf(args.particles, particle);
  vec3 velocity = velocityOf(args.particles, particle);
  UNROLL for (int axis = 0; axis < 3; ++axis) velocity[axis] +=
      args.step.at[0].kickDuration * inertialAcceleration(args.frame, position, velocity)[axis];
  storeVector(args.particles.velocity, args.particles.stride, particle, velocity);
}
KERNEL(turnParticles, TurnParticlesArgs, 10)

END_KERNELS

#endif
