// The numbers that steer a step, in one struct on the device. Kernels read the step's length from it, and the
// host reads the rest back with the sort's census: see docs/devices.md.
#ifndef MENISCUS_LIQUID_STEP_STATE_H
#define MENISCUS_LIQUID_STEP_STATE_H

#include "linear/pcg_scalars.h"

BEGIN_KERNELS

/// Time is leapfrog: positions belong to the ends of steps and velocities to their middles. So forces act
/// from the middle of the last step to the middle of this one, and for half a step at the start.
struct StepLength {
  float duration;      ///< Seconds for which particles move.
  float kickDuration;  ///< Seconds for which forces act.
  vec3 gravityKick;    ///< What gravity adds to a velocity in that time.
};
BUFFER(StepLengths, StepLength)

/// Particles that the step has removed, which the next sort drops.
struct RemovedParticles {
  uint refused;           ///< Emitted inside a solid.
  uint drained;           ///< By drains and open sides.
  uint drainedVolume[2];  ///< The low and high word, in the ledger's units.
};
BUFFER(RemovedParticleCounts, RemovedParticles)

/// All but the length is zero when a step begins.
struct StepState {
  StepLength step;
  SolveState pressure;
  SolveState viscosity;
  RemovedParticles removed;
};

END_KERNELS

#endif
