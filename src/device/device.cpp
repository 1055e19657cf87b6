#include "device/device.h"

#include "core/exact_sum.h"
#include "device/cpu/worker_pool.h"

namespace meniscus {

Device::Device() : workers_(std::make_unique<WorkerPool>(0)) {}
Device::~Device() = default;

void Device::setWorkers(uint count, const TaskSystem& tasks) {
  workers_ = std::make_unique<WorkerPool>(count, tasks);
}

double Device::sumOverRanks(Floats values, std::size_t size) {
  ExactSum sum;
  for (const float value : download(values, size)) sum.add(value);
  ranks_.sum(sum.bins());
  return sum.value();
}

}  // namespace meniscus
