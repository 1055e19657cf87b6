#include "device/cpu/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace meniscus {

void parallelRanges(uint count, uint nanosecondsPerItem, const void* context, RangeBody body) {
  // Handing out less work than this costs more than it saves.
  constexpr uint shortestTaskNanoseconds = 8000;
  const uint grain = max(shortestTaskNanoseconds / nanosecondsPerItem, 1u);
  if (count <= grain || threadCount() == 1) {
    if (count > 0) body(context, 0, count);
    return;
  }
  tbb::parallel_for(tbb::blocked_range<uint>(0, count, grain), [&](const tbb::blocked_range<uint>& range) {
    body(context, range.begin(), range.end());
  });
}

uint threadCount() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace meniscus
