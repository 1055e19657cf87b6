// The CPU's grid-to-particle transfer: the shared kernel, on as many particles of a cell as fit a vector.
#define MENISCUS_SIMD
#define HWY_TARGET_INCLUDE "liquid/to_particles_twin.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "device/cpu/parallel.h"
#include "liquid/to_particles_kernels.h"

BEGIN_LANE_KERNELS

HWY_FLATTEN void moveParticleRange(const void* untyped, uint begin, uint end) {
  const MoveParticlesArgs args = *static_cast<const MoveParticlesArgs*>(untyped);
  for (uint particle = begin; particle < end;) {
    const ivec3 cell(positionOf(args.source, particle));
    Mask elsewhere = laneNumber() < 0.0f;
    for (int axis = 0; axis < 3; ++axis) {
      const Real position = load(args.source.position, axis * args.source.stride + particle);
      elsewhere = elsewhere || floor(position) != static_cast<float>(cell[axis]);
    }
    moveParticlesOfCell(args, cell, particle, end);
    const int inCell = simd::FindFirstTrue(LaneTag(), elsewhere.lanes);
    particle += inCell < 0 ? laneCount : max(inCell, 1);
  }
}

END_LANE_KERNELS

#if HWY_ONCE
namespace meniscus {

HWY_EXPORT(moveParticleRange);
void moveParticlesTwin(const void* args, uint count) {
  parallelRanges(count, 20, args, HWY_DYNAMIC_DISPATCH(moveParticleRange));
}

}  // namespace meniscus
#endif
