#include "device/cpu/cpu_device.h"

#include <fmt/core.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <cstring>

#include "core/stopwatch.h"
#include "device/cpu/allocation_error.h"
#include "device/cpu/parallel.h"
#include "device/cpu/primitives.h"
#include "device/cpu/worker_pool.h"
#include "device/stage_totals.h"
#include "meniscus/error.h"
#include "platform/machine.h"
#include "platform/pages.h"

namespace meniscus {
namespace {

bool hasVectors() { return hwy::SupportedAndGeneratedTargets().front() != HWY_SCALAR; }

uint itemsOf(Count count) {
  if (count.counter.at == nullptr) return count.most;
  return std::min<std::uint64_t>(std::uint64_t{count.counter.at[0]} * count.scale, count.most);
}

class CpuDevice final : public Device {
 public:
  CpuDevice(Simd simd, const Allocator& allocator)
      : simd_(hasVectors() ? simd : Simd::off), allocator_(allocator) {}

  DeviceInfo info() const override {
    const char* simd =
        simd_ == Simd::on ? hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()) : "no SIMD";
    if (simd_ == Simd::on && usesAvx512()) simd = "AVX-512";
    return {DeviceKind::cpu, processorName(),
            fmt::format("{} thread{}, {}", workers().size(), workers().size() == 1 ? "" : "s", simd)};
  }

  bool isHost() const override { return true; }

  void scan(Uints values, Uints sums, Count count) override {
    const WithWorkerPool with(&workers());
    scanOnCpu(values.at, sums.at, itemsOf(count));
  }

  void sort(Uints keys, Count count, Uints order, Uints starts, Count bins) override {
    const WithWorkerPool with(&workers());
    sortOnCpu(keys.at, itemsOf(count), order.at, starts.at, itemsOf(bins), histograms_);
  }

  void repeat(const std::shared_ptr<const DeviceLoop>& loop) override {
    for (uint round = 1; loop->condition.at[0] > loop->condition.at[1]; ++round) {
      loop->check();
      if (round > loop->mostRounds) return;
      loop->body(round);
    }
  }

  void finish() override {}  // Each call has done its work when it returns.

  void beginStage(const char* name) override {
    addStageTime(stageTimes_, name, 0);  // So that ending it cannot fail.
    stage_ = name;
    stageClock_ = {};
  }
  void endStage() noexcept override { addStageTime(stageTimes_, stage_, stageClock_.seconds()); }
  std::vector<StageSeconds> stageTimes() override { return stageTimes_; }
  WorkCounts counts() const override { return counts_; }

 private:
  /// Zeroed, or null.
  Allocation allocateBlock(std::size_t size) const {
    if (allocator_.allocate != nullptr) {
      void* block = allocator_.allocate(size, allocator_.user);
      return {block != nullptr ? std::memset(block, 0, size) : nullptr,
              [host = allocator_, size](void* own) { host.free(own, size, host.user); }};
    }
    // The heap would zero, and so touch, the whole of a block that it uses again.
    if (size >= std::size_t{64} << 10)
      return {allocatePages(size), [size](void* own) { freePages(own, size); }};
    return {std::calloc(size, 1), [](void* own) { std::free(own); }};
  }

  Allocation allocateBytes(std::size_t bytes) override {
    // Arrays that start at the same offset in a page would fight over the same cache sets.
    constexpr std::size_t cacheLine = 64;
    const std::size_t stagger = cacheLine * (5 * allocations_++ % 64);
    Allocation owned = allocateBlock(bytes + stagger + cacheLine);
    if (!owned) throw AllocationError(fmt::format("out of memory when asking for {} MiB", bytes >> 20));
    auto* block = static_cast<std::byte*>(owned.release());
    const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(block) % cacheLine;
    return {block + stagger + cacheLine - misalignment,
            [block, free = owned.get_deleter()](void*) { free(block); }};
  }

  void uploadBytes(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(target, source, bytes);
  }
  void downloadBytes(void* target, const void* source, std::size_t bytes) override {
    ++counts_.waits;
    std::memcpy(target, source, bytes);
  }
  void readBackBytes(const void* source, std::size_t /*bytes*/,
                     std::function<void(const void*)> take) override {
    take(source);
  }
  void clearBytes(void* target, std::size_t bytes) override { std::memset(target, 0, bytes); }

  void dispatch(const Kernel& kernel, const void* args, Count count) override {
    ++counts_.dispatches;
    const WithWorkerPool with(&workers());
    if (kernel.simd != nullptr && simd_ == Simd::on) {
      kernel.simd(args, itemsOf(count));
    } else {
      parallelRanges(itemsOf(count), kernel.nanosecondsPerItem, args, kernel.scalar);
    }
  }

  Simd simd_;
  Allocator allocator_;
  std::size_t allocations_ = 0;
  std::vector<uint> histograms_;
  const char* stage_ = "";
  Stopwatch stageClock_;
  WorkCounts counts_;
  std::vector<StageSeconds> stageTimes_;
};

}  // namespace

std::unique_ptr<Device> openCpuDevice(int threads, Simd simd, const TaskSystem& tasks,
                                      const Allocator& allocator) {
  auto device = std::make_unique<CpuDevice>(simd, allocator);
  device->setWorkers(threads, tasks);
  return device;
}

}  // namespace meniscus
