#include "device/cpu/parallel.h"

#include "device/cpu/worker_pool.h"

namespace meniscus {

void parallelRanges(uint count, uint nanosecondsPerItem, const void* context, RangeBody body) {
  if (count == 0) return;
  WorkerPool* pool = WithWorkerPool::current();
  pool != nullptr ? pool->run(count, nanosecondsPerItem, context, body) : body(context, 0, count);
}

uint threadCount() {
  const WorkerPool* pool = WithWorkerPool::current();
  return pool != nullptr ? pool->size() : 1;
}

}  // namespace meniscus
