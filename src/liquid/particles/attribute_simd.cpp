// The CPU's schedules for attribute_kernels.h.
#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "device/cpu/parallel.h"
#include "liquid/particles/attribute_kernels.h"

namespace meniscus {

namespace {

/// One pass waits for the cache misses of all the streams at once.
template <int count>
void gatherTogether(const void* untyped, uint first, uint last) {
  constexpr std::size_t atOnce = 4;  // One wide store is quicker than four.
  const GatherStreamsArgs args = *static_cast<const GatherStreamsArgs*>(untyped);
  const uint* order = args.order.at;
  std::size_t particle = first;
  for (; particle + atOnce <= last; particle += atOnce) {
    const std::size_t ahead = order[std::min<std::size_t>(particle + 128, last - 1)];
    const std::array<std::size_t, atOnce> from{order[particle], order[particle + 1], order[particle + 2],
                                               order[particle + 3]};
    UNROLL for (int stream = 0; stream < count; ++stream) {
      const uint* source = streamIn(args.sources, stream).at;
      hwy::Prefetch(source + ahead + 4);
      const std::array words{source[from[0]], source[from[1]], source[from[2]], source[from[3]]};
      std::memcpy(args.targets.at + stream * std::size_t{args.stride} + particle, words.data(),
                  sizeof(words));
    }
  }
  for (; particle < last; ++particle) gatherStreams(args, particle);
}

}  // namespace

void gatherStreamsSimd(const void* args, uint count) {
  constexpr std::array passes{gatherTogether<1>, gatherTogether<2>, gatherTogether<3>};
  parallelRanges(count, 1, args, passes.at(static_cast<const GatherStreamsArgs*>(args)->sources.count - 1));
}

void returnStreamsSimd(const void* untyped, uint count) {
  const auto& args = *static_cast<const ReturnStreamsArgs*>(untyped);
  parallelRanges(count, 1, [&](uint begin, uint end) {
    for (uint stream = 0; stream < args.targets.count; ++stream)
      std::copy_n(args.sources.at + stream * std::size_t{args.stride} + begin, end - begin,
                  streamIn(args.targets, int(stream)).at + begin);
  });
}

}  // namespace meniscus
