#include "device/cpu/parallel.h"

#include <tbb/parallel_for.h>

#include "device/cpu/worker_pool.h"

namespace meniscus {

void parallelRanges(uint count, uint nanosecondsPerItem, const void* context, RangeBody body) {
  if (count == 0) return;
  if (WorkerPool* pool = WithWorkerPool::current())
    return pool->run(count, nanosecondsPerItem, context, body);

  // Handing out less work than this costs more than it saves.
  constexpr uint shortestTaskNanoseconds = 8000;
  const uint grain = max(shortestTaskNanoseconds / nanosecondsPerItem, 1u);
  tbb::parallel_for(tbb::blocked_range<uint>(0, count, grain), [&](const tbb::blocked_range<uint>& range) {
    body(context, range.begin(), range.end());
  });
}

uint threadCount() {
  const WorkerPool* pool = WithWorkerPool::current();
  return pool != nullptr ? pool->size() : tbb::this_task_arena::max_concurrency();
}

}  // namespace meniscus
