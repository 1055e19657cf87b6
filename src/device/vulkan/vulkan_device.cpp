#include "device/vulkan/vulkan_device.h"

#include <bit>
#include <utility>

#include "device/vulkan/commands.h"
#include "device/vulkan/hierarchies.h"
#include "device/vulkan/launcher.h"
#include "device/vulkan/memory_pool.h"
#include "device/vulkan/primitives.h"

namespace meniscus {
namespace vulkan {
namespace {

constexpr std::size_t stagingBytes = 8 << 20;
/// The staging buffer starts with a loop's condition.
constexpr std::size_t firstReadback = sizeof(uvec2);
constexpr double coreNanosecondsPerByte = 0.5;

/// Whether the Launcher takes it.
bool isSmallTransfer(const void* address, std::size_t bytes) {
  return bytes <= Launcher::largestTransfer && (addressOf(address) | bytes) % sizeof(uint) == 0;
}

class VulkanDevice final : public Device, HostSharing {
 public:
  explicit VulkanDevice(std::shared_ptr<Gpu> gpu)
      : sharedGpu_(std::move(gpu)),
        gpu_(*sharedGpu_),
        staging_(gpu_.createBuffer(stagingBytes, MemoryUse::transfers)),
        stream_(gpu_),
        launcher_(gpu_, stream_),
        primitives_(*this) {
    if (const std::optional<RaySupport>& rays = gpu_.adapter().rays) {
      rayPipelines_ = std::make_unique<RayPipelines>(gpu_, *rays);
      hierarchies_ = std::make_unique<Hierarchies>(
          *this, gpu_, *rays, stream_, [this] { catchUp(); }, *rayPipelines_);
    }
  }

  const std::shared_ptr<Gpu>& gpu() const { return sharedGpu_; }
  DeviceInfo info() const override { return gpu_.adapter().info; }

  void scan(Uints values, Uints sums, Count count) override { primitives_.scan(values, sums, count); }
  void sort(Uints keys, Count count, Uints order, Uints starts, Count bins) override {
    primitives_.sort(keys, count, order, starts, bins);
  }

  void repeat(const std::shared_ptr<const DeviceLoop>& loop) override {
    catchUp();
    const uint rounds = min(loop->expectedRounds, loop->mostRounds);
    queueRounds(*loop, 0, rounds);
    launcher_.setCondition({loop->condition, false});
    for (PendingReadback& readback : readbacks_) readback.followsLoop = false;
    openLoop_ = OpenLoop{.loop = loop, .condition = loop->condition, .rounds = rounds};
  }

  void finish() override {
    if (openLoop_) closeLoop();
    launcher_.flush();
    stream_.wait();
    deliver(readbacks_.size());
  }

  void sendReadbacks() override {
    if (readbacks_.empty()) return;
    if (openLoop_) {
      readBackCondition(openLoop_->condition);
      openLoop_->isSent = true;
    }
    launcher_.flush();
    stream_.send();
    sentReadbacks_ = readbacks_.size();
  }

  RayHardware* rayHardware() override { return hierarchies_.get(); }
  HostSharing* hostSharing() override { return gpu_.isHosts() ? this : nullptr; }

  void beginStage(const char* name) override { stream_.beginStage(name); }
  void endStage() noexcept override { stream_.endStage(); }
  std::vector<StageSeconds> stageTimes() override {
    finish();
    return stream_.stageTimes();
  }
  WorkCounts counts() const override { return stream_.counts(); }

 private:
  void waitFor(const TimelinePoint& point) override {
    catchUp();
    stream_.waitFor(point);
  }

  TimelinePoint signal() override {
    catchUp();
    return stream_.signal();
  }

  SharedArray locate(const void* first) override {
    const Place place = placeOf(first, 1);
    return {.buffer = std::bit_cast<std::uint64_t>(place.buffer),
            .offset = place.offset,
            .address = place.address};
  }

  /// One whose end the host has not seen yet.
  struct OpenLoop {
    std::weak_ptr<const DeviceLoop> loop;
    Uints condition;
    uint rounds;
    bool isSent = false;  ///< Its condition, with the readbacks.
    std::vector<std::function<void()>> workSince;
  };

  struct PendingReadback {
    std::size_t offset;
    std::function<void(const void*)> take;
    bool followsLoop;  ///< The open one, which may have switched it off.
  };

  void receiveReadbacks() override {
    if (sentReadbacks_ == 0) return;
    launcher_.flush();
    stream_.waitForSent();
    if (openLoop_ && openLoop_->isSent) {
      if (seemsToGoOn()) return finish();
      launcher_.setCondition({});
      openLoop_.reset();
    }
    deliver(sentReadbacks_);
  }

  /// The first `count`, which have come.
  void deliver(std::size_t count) {
    for (const PendingReadback& readback : std::span(readbacks_).first(count))
      readback.take(staging_.mapped + readback.offset);
    readbacks_.erase(readbacks_.begin(), readbacks_.begin() + std::ptrdiff_t(count));
    sentReadbacks_ = 0;
    if (readbacks_.empty()) stagingUsed_ = firstReadback;
    if (takeBackFreed()) pool_.trim(stream_);
  }

  void queueRounds(const DeviceLoop& loop, uint done, uint rounds) {
    launcher_.setCondition({loop.condition, true});
    try {
      for (uint round = done + 1; round <= rounds; ++round) loop.body(round);
    } catch (...) {
      launcher_.setCondition({});
      throw;
    }
    launcher_.setCondition({});
  }

  /// A copy that is switched off, too, means that the loop goes on.
  void readBackCondition(Uints condition) {
    const uvec2 goingOn(1, 0);
    std::memcpy(staging_.mapped, &goingOn, sizeof(goingOn));
    launcher_.copy(staging_.address, addressOf(condition.at), sizeof(goingOn));
  }

  bool seemsToGoOn() const {
    uvec2 seen;
    std::memcpy(&seen, staging_.mapped, sizeof(seen));
    return seen.x > seen.y;
  }

  /// Waits.
  bool goesOn(Uints condition) {
    readBackCondition(condition);
    launcher_.setCondition({});
    stream_.wait();
    return seemsToGoOn();
  }

  void closeLoop() {
    OpenLoop open = *std::exchange(openLoop_, std::nullopt);
    if (!goesOn(open.condition)) return;
    std::erase_if(readbacks_, [](const PendingReadback& readback) { return readback.followsLoop; });
    sentReadbacks_ = 0;
    std::vector<VkDeviceAddress> stillUsed = std::exchange(freed_, {});
    if (const std::shared_ptr<const DeviceLoop> loop = open.loop.lock()) {
      do {
        loop->check();
        if (open.rounds == loop->mostRounds) break;
        const uint done =
            std::exchange(open.rounds, min(open.rounds + open.rounds / 2 + 2, loop->mostRounds));
        queueRounds(*loop, done, open.rounds);
      } while (goesOn(open.condition));
    }
    for (const std::function<void()>& work : open.workSince) work();
    freed_.insert(freed_.end(), stillUsed.begin(), stillUsed.end());
  }

  /// For commands that no condition can switch off.
  void catchUp() {
    if (openLoop_) finish();
    launcher_.flush();
  }

  bool takeBackFreed() {
    if (openLoop_ || freed_.empty()) return false;
    launcher_.flush();
    for (const VkDeviceAddress array : std::exchange(freed_, {})) pool_.giveBack(array);
    return true;
  }

  Place placeOf(const void* pointer, std::size_t bytes) const {
    return pool_.placeOf(addressOf(pointer), bytes);
  }

  void copy(Place target, Place source, std::size_t bytes) {
    stream_.record(bytes * coreNanosecondsPerByte,
                   Copy{source.buffer, target.buffer, {source.offset, target.offset, bytes}});
  }

  Allocation allocateBytes(std::size_t bytes) override {
    takeBackFreed();
    Allocation allocation(std::bit_cast<void*>(pool_.take(bytes, stream_)),
                          [this](void* array) { freed_.push_back(addressOf(array)); });
    clearBytes(allocation.get(), bytes);
    return allocation;
  }

  void uploadBytes(void* target, const void* source, std::size_t bytes) override {
    const Place place = placeOf(target, bytes);
    const auto* first = static_cast<const std::byte*>(source);
    if (isSmallTransfer(target, bytes)) {
      if (openLoop_) {
        openLoop_->workSince.emplace_back([this, target, kept = std::vector(first, first + bytes)] {
          uploadBytes(target, kept.data(), kept.size());
        });
      }
      return launcher_.upload(place.address, source, bytes);
    }

    catchUp();
    for (std::size_t done = 0; done < bytes; done += stagingBytes) {
      const std::size_t piece = min(bytes - done, stagingBytes);
      std::list<GpuBuffer> staging = stream_.createBuffer(piece, MemoryUse::transfers);
      std::memcpy(staging.front().mapped, first + done, piece);
      VkBuffer staged = staging.front().handle.get();
      stream_.retire(staging);
      copy({place.buffer, place.offset + done}, {staged}, piece);
    }
  }

  void downloadBytes(void* target, const void* source, std::size_t bytes) override {
    const Place place = placeOf(source, bytes);
    if (isSmallTransfer(source, bytes)) {
      const Readback<uint> words =
          readBack(Uints{static_cast<uint*>(const_cast<void*>(source))}, bytes / sizeof(uint));
      std::memcpy(target, words.get().data(), bytes);
      return;
    }

    catchUp();
    if (!readbacks_.empty()) finish();
    for (std::size_t done = 0; done < bytes; done += stagingBytes) {
      const std::size_t piece = min(bytes - done, stagingBytes);
      copy({staging_.handle.get()}, {place.buffer, place.offset + done}, piece);
      stream_.wait();
      std::memcpy(static_cast<std::byte*>(target) + done, staging_.mapped, piece);
    }
  }

  void readBackBytes(const void* source, std::size_t bytes, std::function<void(const void*)> take) override {
    if (!isSmallTransfer(source, bytes)) {
      std::vector<std::byte> whole(bytes);
      downloadBytes(whole.data(), source, bytes);
      return take(whole.data());
    }
    if (stagingUsed_ + bytes > stagingBytes) finish();
    if (openLoop_)
      openLoop_->workSince.emplace_back([this, source, bytes, take] { readBackBytes(source, bytes, take); });
    launcher_.copy(staging_.address + stagingUsed_, placeOf(source, bytes).address, bytes);
    readbacks_.push_back(
        {std::exchange(stagingUsed_, stagingUsed_ + bytes), std::move(take), openLoop_.has_value()});
  }

  void clearBytes(void* target, std::size_t bytes) override {
    // Only whole arrays are cleared, and they end on a whole word.
    bytes = roundedUp(bytes, sizeof(uint));
    const Place place = placeOf(target, bytes);
    if (isSmallTransfer(target, bytes)) {
      if (openLoop_) openLoop_->workSince.emplace_back([this, target, bytes] { clearBytes(target, bytes); });
      return launcher_.clear(place.address, bytes);
    }
    catchUp();
    stream_.record(bytes * coreNanosecondsPerByte, Clear{place.buffer, place.offset, bytes});
  }

  void dispatch(const Kernel& kernel, const void* args, Count count) override {
    if (openLoop_) {
      const auto* first = static_cast<const std::byte*>(args);
      openLoop_->workSince.emplace_back(
          [this, &kernel, count, kept = std::vector(first, first + kernel.argumentBytes)] {
            dispatch(kernel, kept.data(), count);
          });
    }
    if (rayPipelines_ && rayPipelines_->canRun(kernel))
      return launcher_.launchRays(kernel, args, count, *rayPipelines_, hierarchies_->contexts());
    launcher_.launch(kernel, args, count);
  }

  // In this order, the stream waits for the GPU before anything that its work uses is destroyed.
  std::shared_ptr<Gpu> sharedGpu_;
  Gpu& gpu_;
  GpuBuffer staging_;
  std::size_t stagingUsed_ = firstReadback;
  std::vector<PendingReadback> readbacks_;
  std::size_t sentReadbacks_ = 0;  ///< The first of those.
  MemoryPool pool_;
  /// They go back to the pool once no work that may be given again names them.
  std::vector<VkDeviceAddress> freed_;
  std::optional<OpenLoop> openLoop_;
  std::unique_ptr<RayPipelines> rayPipelines_;
  CommandStream stream_;
  Launcher launcher_;
  Primitives primitives_;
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
