#include "device/vulkan/vulkan_device.h"

#include <bit>
#include <map>

#include "device/vulkan/command_stream.h"
#include "device/vulkan/commands.h"
#include "device/vulkan/dispatch_sizes.h"
#include "device/vulkan/hierarchies.h"
#include "device/vulkan/primitives.h"

namespace meniscus {
namespace vulkan {
namespace {

constexpr std::size_t arrayAlignment = 64;
constexpr std::size_t stagingBytes = 8 << 20;
constexpr double coreNanosecondsPerByte = 0.5;

// Watchdogs reset a GPU after about 2 s, and the slowest GPUs are still several cores fast.
constexpr double longestDispatchCoreNanoseconds = 2e9;

// A path costs several times its estimate in glass or in a scattering liquid.
constexpr double marginForRays = 8;

// Up to here, launching idle workgroups is cheaper than working out how many are needed.
constexpr uint mostItemsWithoutSizing = 16 * workgroupSize;

double coreNanosecondsOf(const Kernel& kernel, const DispatchRange& range) {
  return static_cast<double>(range.most - range.first) * kernel.nanosecondsPerItem;
}

/// In whole workgroups.
uint mostItemsAtOnce(const Kernel& kernel) {
  const double nanoseconds =
      max(kernel.nanosecondsPerItem, 1u) * (kernel.rayGeneration != nullptr ? marginForRays : 1);
  return (static_cast<uint>(longestDispatchCoreNanoseconds / nanoseconds) / workgroupSize + 1) *
         workgroupSize;
}

class VulkanDevice final : public Device {
 public:
  explicit VulkanDevice(std::shared_ptr<Gpu> gpu)
      : sharedGpu_(std::move(gpu)),
        gpu_(*sharedGpu_),
        staging_(gpu_.createBuffer(stagingBytes, MemoryUse::transfers)),
        workgroupCounts_(gpu_.createBuffer(DispatchSizes::slotCount * sizeof(VkDispatchIndirectCommand),
                                           MemoryUse::kernels)),
        stream_(gpu_),
        primitives_(*this) {
    if (const std::optional<RaySupport>& rays = gpu_.adapter().rays) {
      rayPipelines_ = std::make_unique<RayPipelines>(gpu_, *rays);
      hierarchies_ = std::make_unique<Hierarchies>(*this, gpu_, *rays, stream_, *rayPipelines_);
    }
  }

  const std::shared_ptr<Gpu>& gpu() const { return sharedGpu_; }
  DeviceInfo info() const override { return gpu_.adapter().info; }

  void scan(Uints values, Uints sums, Count count) override { primitives_.scan(values, sums, count); }
  void sort(Uints keys, Count count, Uints order, Uints starts, Count bins) override {
    primitives_.sort(keys, count, order, starts, bins);
  }
  void reduce(Reduction reduction, Floats values, Count count, Floats result) override {
    primitives_.reduce(reduction, values, count, result);
  }

  RayHardware* rayHardware() override { return hierarchies_.get(); }

  void beginStage(const char* name) override { stream_.beginStage(name); }
  void endStage() noexcept override { stream_.endStage(); }
  void finish() override { stream_.wait(); }
  std::vector<StageSeconds> stageTimes() override { return stream_.stageTimes(); }
  WorkCounts counts() const override { return stream_.counts(); }

 private:
  const GpuBuffer& arrayHolding(const void* pointer, std::size_t bytes) const {
    const VkDeviceAddress address = addressOf(pointer);
    const auto after = arrays_.upper_bound(address);
    if (after != arrays_.begin()) {
      const GpuBuffer& array = std::prev(after)->second.front();
      if (address + bytes <= array.address + array.bytes) return array;
    }
    throw DeviceError("an address lies outside the Vulkan device's arrays");
  }

  Place placeOf(const void* pointer, std::size_t bytes) const {
    const GpuBuffer& array = arrayHolding(pointer, bytes);
    const VkDeviceAddress address = addressOf(pointer);
    return {array.handle.get(), address - array.address, address};
  }

  void copy(Place target, Place source, std::size_t bytes) {
    stream_.record(bytes * coreNanosecondsPerByte,
                   Copy{source.buffer, target.buffer, {source.offset, target.offset, bytes}});
  }

  Allocation allocateBytes(std::size_t bytes) override {
    std::list<GpuBuffer> buffer = stream_.createBuffer(
        max(bytes, roundedUp(bytes, arrayAlignment) + arrayAlignment), MemoryUse::kernels);
    const VkDeviceAddress start = buffer.front().address;
    arrays_.emplace(start, std::move(buffer));
    Allocation allocation(std::bit_cast<void*>(roundedUp(start, arrayAlignment)), [this, start](void*) {
      stream_.retire(arrays_.extract(start).mapped());
      sizes_.forgetArrayAt(start);
    });
    clearBytes(allocation.get(), bytes);
    return allocation;
  }

  void uploadBytes(void* target, const void* source, std::size_t bytes) override {
    const Place place = placeOf(target, bytes);
    sizes_.forgetArrayAt(place.address);
    if (bytes <= CommandStream::ringBytesPerBatch / 4)
      return copy(place, stream_.stash(source, bytes), bytes);

    for (std::size_t done = 0; done < bytes; done += stagingBytes) {
      const std::size_t piece = min(bytes - done, stagingBytes);
      std::list<GpuBuffer> staging = stream_.createBuffer(piece, MemoryUse::transfers);
      std::memcpy(staging.front().mapped, static_cast<const std::byte*>(source) + done, piece);
      VkBuffer staged = staging.front().handle.get();
      stream_.retire(staging);
      copy({place.buffer, place.offset + done}, {staged}, piece);
    }
  }

  void downloadBytes(void* target, const void* source, std::size_t bytes) override {
    const Place place = placeOf(source, bytes);
    for (std::size_t done = 0; done < bytes; done += stagingBytes) {
      const std::size_t piece = min(bytes - done, stagingBytes);
      copy({staging_.handle.get()}, {place.buffer, place.offset + done}, piece);
      stream_.wait();
      std::memcpy(static_cast<std::byte*>(target) + done, staging_.mapped, piece);
    }
  }

  void clearBytes(void* target, std::size_t bytes) override {
    const Place place = placeOf(target, bytes);
    sizes_.forgetArrayAt(place.address);
    // Vulkan fills whole words. Only whole arrays are cleared, and they have room to spare.
    stream_.record(bytes * coreNanosecondsPerByte, Clear{place.buffer, place.offset, roundedUp(bytes, 4)});
  }

  void dispatch(const Kernel& kernel, const void* args, Count count) override {
    const DispatchRange whole = rangeOf(count, {std::bit_cast<uint*>(workgroupCounts_.address)});
    uint longestPiece = mostItemsAtOnce(kernel);
    const bool tracesRays = rayPipelines_ && rayPipelines_->canRun(kernel);
    if (tracesRays) longestPiece = min(longestPiece, rayPipelines_->widestLaunch());
    for (DispatchRange piece = whole; piece.first < whole.most; piece.first = piece.most) {
      piece.most = piece.first + min(whole.most - piece.first, longestPiece);
      if (piece.scale != 0) piece.largestCounter = piece.most / piece.scale;
      if (tracesRays) {
        launchRays(kernel, args, piece);
      } else if (piece.scale != 0 && piece.most - piece.first > mostItemsWithoutSizing) {
        launchIndirectly(kernel, args, piece);
      } else {
        launchDirectly(kernel, args, piece);
      }
    }
    sizes_.forgetArraysIn(args, kernel.argumentBytes, count.counter);
  }

  uint mostWorkgroups() const { return min(gpu_.adapter().limits.maxComputeWorkGroupCount[0], 1u << 24); }

  void launchDirectly(const Kernel& kernel, const void* args, const DispatchRange& range) {
    launch(kernel, args, range, VK_NULL_HANDLE, workgroupsFor(range.most - range.first, mostWorkgroups()));
  }

  void launchIndirectly(const Kernel& kernel, const void* args, const DispatchRange& range) {
    const GpuBuffer& array = arrayHolding(range.counter.at, sizeof(uint));
    const DispatchSizes::Slot slot = sizes_.slotFor(range, array.address, array.address + array.bytes);
    const VkDeviceSize offset = slot.index * sizeof(VkDispatchIndirectCommand);
    if (!slot.sized) {
      const SizeDispatchArgs sizing{.range = range,
                                    .workgroups = {std::bit_cast<uint*>(workgroupCounts_.address + offset)},
                                    .mostWorkgroups = mostWorkgroups()};
      launchDirectly(kernelFor(sizing), &sizing, rangeOf(3, range.counter));
    }
    launch(kernel, args, range, workgroupCounts_.handle.get(), offset);
  }

  void launch(const Kernel& kernel, const void* args, const DispatchRange& range, VkBuffer sizes,
              VkDeviceSize groupsOrPlace) {
    VkPipeline pipeline = gpu_.pipelineFor(kernel);
    const PushConstants pushed{stream_.stash(args, kernel.argumentBytes).address, range};
    stream_.record(coreNanosecondsOf(kernel, range),
                   Launch{pipeline, gpu_.pipelineLayout(), pushed, sizes, groupsOrPlace});
  }

  /// Items beyond a count on the device are launched too, and end at once.
  void launchRays(const Kernel& kernel, const void* args, const DispatchRange& range) {
    const RayPipeline& pipeline = rayPipelines_->pipelineFor(kernel);
    const RayPushConstants pushed{{stream_.stash(args, kernel.argumentBytes).address, range},
                                  hierarchies_->contexts()};
    stream_.record(coreNanosecondsOf(kernel, range),
                   [&](VkCommandBuffer commands) { rayPipelines_->launch(commands, pipeline, pushed); });
  }

  // In this order, the stream waits for the GPU before anything that its work uses is destroyed.
  std::shared_ptr<Gpu> sharedGpu_;
  Gpu& gpu_;
  GpuBuffer staging_;
  GpuBuffer workgroupCounts_;
  std::map<VkDeviceAddress, std::list<GpuBuffer>> arrays_;
  DispatchSizes sizes_;
  std::unique_ptr<RayPipelines> rayPipelines_;
  CommandStream stream_;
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
