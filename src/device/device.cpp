#include "device/device.h"

#include "device/cpu/worker_pool.h"

namespace meniscus {

Device::Device() : workers_(std::make_unique<WorkerPool>(0)) {}
Device::~Device() = default;

void Device::setWorkers(uint count, const TaskSystem& tasks) {
  workers_ = std::make_unique<WorkerPool>(count, tasks);
}

}  // namespace meniscus
