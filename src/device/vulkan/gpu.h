#pragma once

#include <atomic>
#include <cstddef>
#include <unordered_map>

#include "device/vulkan/instance.h"
#include "device/vulkan/pipeline_cache.h"
#include "device/vulkan/vulkan_device.h"
#include "kernel/dispatch_range.h"

namespace meniscus::vulkan {

enum class MemoryUse {
  kernels,    ///< On the card.
  arguments,  ///< Written by the host and read by kernels: on the card, if the host can reach it.
  transfers,  ///< On the host, and cached there.
};

struct GpuBuffer {
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> handle;
  VkDeviceSize bytes = 0;
  VkDeviceAddress address = 0;
  std::byte* mapped = nullptr;                  ///< Null for MemoryUse::kernels.
  Owned<VkAccelerationStructureKHR> hierarchy;  ///< That lies in this buffer, if any.
};

/// What main.comp declares as its push constants.
struct PushConstants {
  VkDeviceAddress arguments;
  VkDeviceAddress header;
};

enum class Queue { first, second };

/// A logical device with one or two compute queues, and the maker of its memory and pipelines. Devices on
/// several threads may share one.
class Gpu {
 public:
  Gpu(std::unique_ptr<Instance> instance, Adapter adapter);
  explicit Gpu(const HostGpu& host);

  bool isHosts() const { return isHosts_; }

  Instance& instance() const { return *instance_; }
  const Adapter& adapter() const { return adapter_; }
  VkDevice device() const { return device_.get(); }
  VkPipelineLayout pipelineLayout() const { return pipelineLayout_.get(); }

  QueueFamily familyOf(Queue queue) const {
    return queue == Queue::first ? adapter_.firstQueue : adapter_.secondQueue.value();
  }
  /// Calls `use` with the queue, which no other thread then has.
  template <class Use>
  VkResult withQueue(Queue queue, const Use& use) {
    const std::scoped_lock lock(queueMutexes_.at(std::size_t(queue)));
    return use(queues_.at(std::size_t(queue)));
  }
  VkResult submit(Queue queue, const VkSubmitInfo& work, VkFence done) {
    return withQueue(queue, [&](VkQueue handle) { return vkQueueSubmit(handle, 1, &work, done); });
  }
  void waitUntilIdle();

  /// Each buffer has its own allocation; see memory_pool.h. Throws OutOfMemory.
  GpuBuffer createBuffer(VkDeviceSize bytes, MemoryUse use);

  /// The threads of a wide group kernel's workgroup.
  uint wideWorkgroupSize() const;
  VkPipelineCache pipelineCache() const { return pipelineCache_.handle(); }
  /// Compiled on first use.
  VkPipeline pipelineFor(const Kernel& kernel);

  Owned<VkShaderModule> loadShader(Spirv spirv, std::string_view doing) const;
  Owned<VkPipelineLayout> layoutPushing(VkShaderStageFlags stages, std::uint32_t bytes) const;

  /// Calls a vkCreate function, and pairs the result with its vkDestroy function.
  template <class Handle, class Description, class Destroy>
  Owned<Handle> create(VkResult (*make)(VkDevice, const Description*, const VkAllocationCallbacks*, Handle*),
                       Destroy destroy, const Description& description, std::string_view doing) const {
    Handle handle = VK_NULL_HANDLE;
    check(make(device(), &description, nullptr, &handle), doing);
    return own(handle, destroy);
  }

  template <class Handle, class Destroy>
  Owned<Handle> own(Handle handle, Destroy destroy) const {
    return {handle, [owner = device(), destroy](Handle owned) { destroy(owner, owned, nullptr); }};
  }

 private:
  Owned<VkDeviceMemory> allocateMemory(const VkMemoryRequirements& needs, MemoryUse use);

  bool isHosts_ = false;
  std::unique_ptr<Instance> instance_;
  Adapter adapter_;
  Owned<VkDevice> device_;
  PipelineCache pipelineCache_;
  std::array<std::mutex, 2> queueMutexes_;
  std::array<VkQueue, 2> queues_{};
  Owned<VkPipelineLayout> pipelineLayout_;
  std::mutex pipelinesMutex_;
  std::unordered_map<const Kernel*, Owned<VkPipeline>> pipelines_;
  std::atomic<std::uint32_t> allocations_ = 0;
};

/// As `openVulkanDevice`. One that is opened for a window is given to every later caller whom it suits,
/// for as long as it lives, so that their arrays can reach that window.
std::shared_ptr<Gpu> openGpu(SoftwareDrivers software, Tracing tracing, CardChoice choice,
                             const std::vector<std::string>& windowExtensions = {});

std::unique_ptr<Device> deviceOn(std::shared_ptr<Gpu> gpu);
/// Null for another kind of device.
const Gpu* gpuOf(const Device& device);

}  // namespace meniscus::vulkan
