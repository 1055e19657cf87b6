// The fastest particle, which sizes every step.
#if defined(MENISCUS_LIQUID_PROBES_SPEED_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_PROBES_SPEED_KERNELS_H
#undef MENISCUS_LIQUID_PROBES_SPEED_KERNELS_H
#else
#define MENISCUS_LIQUID_PROBES_SPEED_KERNELS_H
#endif

#include "kernel/lanes.h"
#include "liquid/particles/particles.h"

BEGIN_LANE_KERNELS

/// A row of items shares this many particles.
const uint particlesPerSpeedRow = 256u;

struct FindTopSpeedsArgs {
  Particles particles;
  Floats squaredSpeeds;
  uint count;
};

inline void findTopSpeeds(IN(FindTopSpeedsArgs) args, uint item) {
  uint first = item / rowLength * particlesPerSpeedRow;
  uint end = min(first + particlesPerSpeedRow, args.count);
  FloatN top = 0.0f;
  for (uint particle = first + item % rowLength; particle < end; particle += rowLength) {
    FloatN squared = 0.0f;
    UNROLL for (uint axis = 0u; axis < 3u; ++axis) {
      FloatN velocity = load(args.particles.velocity, axis * args.particles.stride + particle);
      squared += velocity * velocity;
    }
    top = max(top, where(laneNumber() < float(end - particle), squared, FloatN(0.0f)));
  }
  store(args.squaredSpeeds, item, top);
}
LANE_KERNEL(findTopSpeeds, FindTopSpeedsArgs, 150)

END_LANE_KERNELS

#endif
