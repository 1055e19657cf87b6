#include "device/cpu/parallel.h"

#include <tbb/parallel_for.h>

#include "device/cpu/crew.h"

namespace meniscus {

void parallelRanges(uint count, uint nanosecondsPerItem, const void* context, RangeBody body) {
  // Handing out less work than this costs more than it saves.
  constexpr uint shortestPieceNanoseconds = 1500;
  const uint grain = max(shortestPieceNanoseconds / nanosecondsPerItem, 1u);
  const bool isShort = count < 2 * grain;
  if (isShort || threadCount() == 1) {
    if (count > 0) body(context, 0, count);
  } else if (Crew* crew = WithCrew::current()) {
    crew->run(count, grain, context, body);
  } else {
    tbb::parallel_for(tbb::blocked_range<uint>(0, count, grain), [&](const tbb::blocked_range<uint>& range) {
      body(context, range.begin(), range.end());
    });
  }
}

uint threadCount() {
  const Crew* crew = WithCrew::current();
  return crew != nullptr ? crew->size() : tbb::this_task_arena::max_concurrency();
}

}  // namespace meniscus
