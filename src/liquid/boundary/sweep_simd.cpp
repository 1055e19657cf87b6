// The CPU's `collideParticles`. Most particles are far from any solid, which a tight loop finds for many at
// once.
#include <array>

#include "device/cpu/parallel.h"
#include "liquid/boundary/sweep_kernels.h"

namespace meniscus {

void collideParticlesSimd(const void* untyped, uint count) {
  const auto& shared = *static_cast<const CollideParticlesArgs*>(untyped);
  parallelRanges(count, 4, [&](uint begin, uint end) {
    constexpr uint batch = 256;
    const CollideParticlesArgs args = shared;  // A copy cannot alias what is written.
    for (; begin < end; begin += batch) {
      const uint size = min(end - begin, batch);
      std::array<float, batch> squaredMoves{};
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const float* from = args.before.offset.at + axis * args.before.stride + begin;
        const float* to = args.after.offset.at + axis * args.after.stride + begin;
        for (std::size_t i = 0; i < size; ++i) squaredMoves[i] += (to[i] - from[i]) * (to[i] - from[i]);
      }
      for (uint i = 0; i < size; ++i) {
        if (args.before.hasCells == 0 || !staysClear(args, args.before.cell.at[begin + i], squaredMoves[i]))
          collideParticles(shared, begin + i);
      }
    }
  });
}

}  // namespace meniscus
