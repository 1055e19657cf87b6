#include "device/vulkan/vulkan_device.h"

#include <bit>
#include <utility>

#include "device/stage_totals.h"
#include "device/vulkan/hierarchies.h"
#include "device/vulkan/memory_pool.h"
#include "device/vulkan/primitives.h"
#include "device/vulkan/work_queue.h"

namespace meniscus {
namespace vulkan {
namespace {

/// Background work goes to the GPU's second queue, if it has one. It starts after all that was given before,
/// and the first queue waits for it before any work that is not independent.
class VulkanDevice final : public Device, HostSharing {
 public:
  explicit VulkanDevice(std::shared_ptr<Gpu> gpu)
      : sharedGpu_(std::move(gpu)), gpu_(*sharedGpu_), first_(gpu_, Queue::first), primitives_(*this) {
    if (const std::optional<RaySupport>& rays = gpu_.adapter().rays) {
      rayPipelines_ = std::make_unique<RayPipelines>(gpu_, *rays);
      hierarchies_ = std::make_unique<Hierarchies>(
          *this, gpu_, *rays, [this]() -> CommandStream& { return queue().caughtUp(); },
          [this](std::list<GpuBuffer>& storage) {
            unusedHierarchies_.splice(unusedHierarchies_.end(), storage);
          },
          *rayPipelines_);
    }
  }

  const std::shared_ptr<Gpu>& gpu() const { return sharedGpu_; }
  DeviceInfo info() const override { return gpu_.adapter().info; }

  void scan(Uints values, Uints sums, Count count) override { primitives().scan(values, sums, count); }
  void sort(Uints keys, Count count, Uints order, Uints starts, Count bins) override {
    primitives().sort(keys, count, order, starts, bins);
  }

  void repeat(const std::shared_ptr<const DeviceLoop>& loop) override { queue().repeat(loop); }
  void sendReadbacks() override { queue().sendReadbacks(); }

  void finish() override {
    first_.finish();
    if (second_) second_->finish();
    hasForked_ = false;
    tidyUp();
  }

  RayHardware* rayHardware() override { return hierarchies_.get(); }
  HostSharing* hostSharing() override { return gpu_.isHosts() ? this : nullptr; }

  void beginStage(const char* name) override {
    ofStage_->endStage();
    ofStage_ = &queue().stream();
    ofStage_->beginStage(name);
  }
  void endStage() noexcept override { ofStage_->endStage(); }

  std::vector<StageSeconds> stageTimes() override {
    finish();
    std::vector<StageSeconds> totals = first_.stream().stageTimes();
    if (!second_) return totals;
    for (const auto& [name, seconds] : second_->stream().stageTimes()) addStageTime(totals, name, seconds);
    return totals;
  }

  WorkCounts counts() const override {
    const WorkCounts own = first_.stream().counts();
    const WorkCounts other = second_ ? second_->stream().counts() : WorkCounts{};
    return {own.dispatches + other.dispatches, own.waits + other.waits,
            own.overlappedWaits + other.overlappedWaits};
  }

 private:
  /// For the next command.
  WorkQueue& queue() {
    if (ordering() == Ordering::background && gpu_.adapter().secondQueue) {
      if (!second_) second_.emplace(gpu_, Queue::second);
      if (!std::exchange(isOnSecond_, true) || !hasForked_) fork();
      return *second_;
    }
    isOnSecond_ = false;
    if (hasForked_ && ordering() == Ordering::usual) join();
    return first_;
  }

  void fork() {
    second_->flushed().waitFor(first_.caughtUp().signal());
    if (std::exchange(retirements_, first_.stream().retirements()) != first_.stream().retirements())
      second_->stream().forgetRecordings();
    hasForked_ = true;
  }

  void join() {
    const TimelinePoint end = second_->flushed().signal();
    first_.flushed().waitFor(end);
    hasForked_ = false;
  }

  /// They have scratch arrays, which two queues cannot share.
  Primitives& primitives() {
    if (&queue() == &first_) return primitives_;
    return primitivesOfSecond_ ? *primitivesOfSecond_ : primitivesOfSecond_.emplace(*this);
  }

  void waitFor(const TimelinePoint& point) override { queue().caughtUp().waitFor(point); }
  TimelinePoint signal() override { return queue().caughtUp().signal(); }

  SharedArray locate(const void* first) override {
    const Place place = placeOf(first, 1);
    return {.buffer = std::bit_cast<std::uint64_t>(place.buffer),
            .offset = place.offset,
            .address = place.address};
  }

  void awaitReadback(const std::function<bool()>& hasCome) override {
    first_.receiveReadbacks();
    if (!hasCome() && second_ && ordering() != Ordering::independent) second_->receiveReadbacks();
    if (!hasCome()) first_.finish();
    if (!hasCome()) finish();
    tidyUp();
  }

  void tidyUp() {
    if (!hasForked_) first_.stream().retire(unusedHierarchies_);
    if (takeBackFreed()) pool_.trim(first_.stream());
  }

  bool takeBackFreed() {
    if (freed_.empty() || first_.mayRepeat() || hasForked_) return false;
    first_.flushed();
    for (const VkDeviceAddress array : std::exchange(freed_, {})) pool_.giveBack(array);
    return true;
  }

  Place placeOf(const void* pointer, std::size_t bytes) const {
    return pool_.placeOf(addressOf(pointer), bytes);
  }

  Allocation allocateBytes(std::size_t bytes) override {
    queue();
    takeBackFreed();
    Allocation allocation(std::bit_cast<void*>(pool_.take(bytes, first_.stream())),
                          [this](void* array) { freed_.push_back(addressOf(array)); });
    clearBytes(allocation.get(), bytes);
    return allocation;
  }

  void uploadBytes(void* target, const void* source, std::size_t bytes) override {
    queue().upload(placeOf(target, bytes), source, bytes);
  }

  void downloadBytes(void* target, const void* source, std::size_t bytes) override {
    queue().download(target, placeOf(source, bytes), bytes);
    tidyUp();
  }

  void readBackBytes(const void* source, std::size_t bytes, std::function<void(const void*)> take) override {
    queue().readBack(placeOf(source, bytes), bytes, std::move(take));
  }

  void clearBytes(void* target, std::size_t bytes) override {
    // Only whole arrays are cleared, and they end on a whole word.
    bytes = roundedUp(bytes, sizeof(uint));
    queue().clear(placeOf(target, bytes), bytes);
  }

  void dispatch(const Kernel& kernel, const void* args, Count count) override {
    queue().dispatch(kernel, args, count,
                     hierarchies_ ? RayLaunch{rayPipelines_.get(), hierarchies_->contexts()} : RayLaunch{});
  }

  // In this order, the queues wait for the GPU before anything that their work uses is destroyed.
  std::shared_ptr<Gpu> sharedGpu_;
  Gpu& gpu_;
  MemoryPool pool_;
  /// They go back to the pool once no work that may be given again, or that runs in the background, names
  /// them.
  std::vector<VkDeviceAddress> freed_;
  std::list<GpuBuffer> unusedHierarchies_;  ///< The background may still be tracing them.
  std::unique_ptr<RayPipelines> rayPipelines_;
  WorkQueue first_;
  std::optional<WorkQueue> second_;
  bool isOnSecond_ = false;        ///< Of the last command.
  bool hasForked_ = false;         ///< There may be background work that the first queue does not wait for.
  std::uint64_t retirements_ = 0;  ///< Of the first queue, at the last fork.
  CommandStream* ofStage_ = &first_.stream();
  Primitives primitives_;
  std::optional<Primitives> primitivesOfSecond_;
  std::unique_ptr<Hierarchies> hierarchies_;
};

}  // namespace

std::unique_ptr<Device> deviceOn(std::shared_ptr<Gpu> gpu) {
  return std::make_unique<VulkanDevice>(std::move(gpu));
}

const Gpu* gpuOf(const Device& device) {
  const auto* onVulkan = dynamic_cast<const VulkanDevice*>(&device);
  return onVulkan == nullptr ? nullptr : onVulkan->gpu().get();
}

}  // namespace vulkan

std::unique_ptr<Device> openVulkanDevice(SoftwareDrivers software, Tracing tracing, CardChoice choice) {
  std::shared_ptr<vulkan::Gpu> gpu = vulkan::openGpu(software, tracing, choice);
  return gpu ? vulkan::deviceOn(std::move(gpu)) : nullptr;
}

std::unique_ptr<Device> openHostDevice(const HostGpu& host) {
  return vulkan::deviceOn(std::make_shared<vulkan::Gpu>(host));
}

std::vector<DeviceInfo> listVulkanDevices() {
  std::vector<DeviceInfo> devices;
  for (const vulkan::Adapter& adapter : vulkan::Instance().adapters()) devices.push_back(adapter.info);
  return devices;
}

std::vector<std::string> vulkanProblems() { return vulkan::Instance().problems(); }

std::unique_ptr<Device> anotherDeviceBeside(const Device& device) {
  return vulkan::deviceOn(dynamic_cast<const vulkan::VulkanDevice&>(device).gpu());
}

std::uint64_t gpuMemoryOf(const Device& device) {
  const VkPhysicalDeviceMemoryProperties& memory = vulkan::gpuOf(device)->adapter().memory;
  std::uint64_t bytes = 0;
  for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) bytes += heap.size;
  }
  return bytes;
}

}  // namespace meniscus
