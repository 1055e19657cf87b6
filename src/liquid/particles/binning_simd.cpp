// The CPU's `markBricks`: a vector of keys at a time, and a mark only where the brick changes.
#define MENISCUS_SIMD
#define HWY_TARGET_INCLUDE "liquid/particles/binning_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "device/cpu/parallel.h"
#include "kernel/lanes.h"
#include "liquid/particles/binning_kernels.h"

BEGIN_LANE_KERNELS

HWY_FLATTEN void markBrickRange(const void* untyped, uint begin, uint end) {
  const MarkBricksArgs args = *static_cast<const MarkBricksArgs*>(untyped);
  const simd::Rebind<int, LaneTag> tag;
  const ivec3 brickStrides(1, args.bricks.x, args.bricks.x * args.bricks.y);
  int marked = -1;
  for (; begin + laneCount <= end; begin += laneCount) {
    auto brick = simd::Zero(tag);
    auto inBrick = simd::Zero(tag);
    UNROLL for (int axis = 2; axis >= 0; --axis) {
      const FloatN position = load(args.particles.position, axis * args.particles.stride + begin);
      const auto cell = simd::Min(simd::Max(simd::ConvertTo(tag, position.lanes), simd::Zero(tag)),
                                  simd::Set(tag, args.bricks[axis] * brickSide - 1));
      brick = simd::Add(brick, simd::Mul(simd::ShiftRight<3>(cell), simd::Set(tag, brickStrides[axis])));
      inBrick = simd::Add(simd::ShiftLeft<3>(inBrick), simd::And(cell, simd::Set(tag, 7)));
    }
    simd::StoreU(simd::Add(simd::ShiftLeft<9>(brick), inBrick), tag,
                 reinterpret_cast<int*>(args.keys.at + begin));

    if (!inAllLanes(load(args.particles.position, begin) != removedX)) {
      for (uint lane = 0; lane < laneCount; ++lane) markBricks(args, begin + lane);
    } else if (!simd::AllTrue(tag, simd::Eq(brick, simd::Set(tag, marked)))) {
      for (uint lane = 0; lane < laneCount; ++lane)
        raiseFlag(args.marks, args.keys.at[begin + lane] / brickCells);
      marked = simd::GetLane(brick);
    }
  }
  for (; begin < end; ++begin) markBricks(args, begin);
}

END_LANE_KERNELS

#if HWY_ONCE
namespace meniscus {

HWY_EXPORT(markBrickRange);
void markBricksSimd(const void* args, uint count) {
  parallelRanges(count, 1, args, HWY_DYNAMIC_DISPATCH(markBrickRange));
}

}  // namespace meniscus
#endif
