#include "device/vulkan/gpu.h"
#include <algorithm>
#include "platform/files.h"

namespace meniscus::vulkan {
namespace {

constexpr VkMemoryPropertyFlags onCard = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags mappable =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

/// The last is one that every device has.
std::vector<VkMemoryPropertyFlags> memoryChoices(MemoryUse use) {
  if (use == MemoryUse::kernels) return {onCard};
  if (use == MemoryUse::arguments) return {mappable | onCard, mappable};
  return {mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, mappable};
}

VkBufferUsageFlags usageOf(MemoryUse use, const Adapter& adapter) {
  constexpr VkBufferUsageFlags always = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
  if (!adapter.rays || use == MemoryUse::transfers) return always;
  if (use == MemoryUse::arguments) return always | VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;
  return always | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
         VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR;
}

std::optional<Adapter> chosenFrom(const std::vector<Adapter>& adapters, CardChoice choice) {
  if (adapters.empty()) return std::nullopt;
  if (!choice.card)
    return adapters[std::size_t(choice.localRank) %
                    std::ranges::count(adapters, adapters[0].rank, &Adapter::rank)];
  if (std::size_t(*choice.card) < adapters.size()) return adapters[*choice.card];
  throw DeviceError(
      fmt::format("there is no device vulkan:{}; the last is vulkan:{}, as `meniscus devices` shows",
                  *choice.card, adapters.size() - 1));
}

std::vector<std::uint32_t> familiesOf(const Adapter& adapter) {
  if (!adapter.secondQueue) return {adapter.firstQueue.number};
  return {adapter.firstQueue.number, adapter.secondQueue->number};
}

Owned<VkDevice> createDevice(const Adapter& adapter, bool servesWindow) {
  const float priority = 1;
  std::vector<VkDeviceQueueCreateInfo> queues;
  for (const std::uint32_t family : familiesOf(adapter))
    queues.push_back({VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority});
  RayFeatures rayFeatures(adapter.rays && adapter.rays->reorders);
  auto extensions = adapter.rays ? adapter.rays->extensions : std::vector<const char*>();
  if (servesWindow) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  // A driver that is layered on another API, as MoltenVK is, must be told that its gaps are known.
  constexpr const char* subset = "VK_KHR_portability_subset";
  if (isAmong(listOf<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, adapter.handle, nullptr),
              subset))
    extensions.push_back(subset);
  const VkPhysicalDeviceVulkan12Features features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .pNext = adapter.rays ? &rayFeatures.pipelines : nullptr,
      .scalarBlockLayout = VK_TRUE,
      .timelineSemaphore = VK_TRUE,
      .bufferDeviceAddress = VK_TRUE};
  const VkDeviceCreateInfo description{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .pNext = &features,
                                       .queueCreateInfoCount = std::uint32_t(queues.size()),
                                       .pQueueCreateInfos = queues.data(),
                                       .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                       .ppEnabledExtensionNames = extensions.data()};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(adapter.handle, &description, nullptr, &device), "opening " + adapter.info.name);
  return {device, [](VkDevice handle) { vkDestroyDevice(handle, nullptr); }};
}

}  // namespace

Gpu::Gpu(std::unique_ptr<Instance> instance, Adapter adapter)
    : instance_(std::move(instance)),
      adapter_(std::move(adapter)),
      device_(createDevice(adapter_, instance_->servesWindow())),
      pipelineCache_(adapter_.handle, device(), userCacheFolder()) {
  for (VkQueue* queue = queues_.data(); const std::uint32_t family : familiesOf(adapter_))
    vkGetDeviceQueue(device(), family, 0, queue++);
  pipelineLayout_ = layoutPushing(VK_SHADER_STAGE_COMPUTE_BIT, sizeof(PushConstants));
}

/// The host decides what is written to the user's disk, so compiled kernels are not.
Gpu::Gpu(const HostGpu& host)
    : isHosts_(true),
      instance_(std::make_unique<Instance>(host)),
      adapter_(Instance::adapterOf(host)),
      device_(static_cast<VkDevice>(host.device), [](VkDevice) {}),
      pipelineCache_(adapter_.handle, device(), {}),
      queues_{static_cast<VkQueue>(host.queue)},
      pipelineLayout_(layoutPushing(VK_SHADER_STAGE_COMPUTE_BIT, sizeof(PushConstants))) {}

void Gpu::waitUntilIdle() {
  withQueue(Queue::first, vkQueueWaitIdle);
  if (adapter_.secondQueue) withQueue(Queue::second, vkQueueWaitIdle);
}

Owned<VkPipelineLayout> Gpu::layoutPushing(VkShaderStageFlags stages, std::uint32_t bytes) const {
  const VkPushConstantRange pushed{stages, 0, bytes};
  return create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                 .pushConstantRangeCount = 1,
                 .pPushConstantRanges = &pushed},
                "opening");
}

GpuBuffer Gpu::createBuffer(VkDeviceSize bytes, MemoryUse use) {
  if (bytes > adapter_.largestAllocation) {
    throw OutOfMemory(fmt::format("for an array of {} MiB, since it allows {} MiB in one", bytes >> 20,
                                  adapter_.largestAllocation >> 20));
  }
  GpuBuffer buffer{.bytes = bytes};
  const std::vector<std::uint32_t> families = familiesOf(adapter_);
  buffer.handle =
      create(vkCreateBuffer, vkDestroyBuffer,
             {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
              .size = bytes,
              .usage = usageOf(use, adapter_),
              .sharingMode = families.size() > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
              .queueFamilyIndexCount = std::uint32_t(families.size()),
              .pQueueFamilyIndices = families.data()},
             fmt::format("making an array of {} MiB", bytes >> 20));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device(), buffer.handle.get(), &needs);
  buffer.memory = allocateMemory(needs, use);
  check(vkBindBufferMemory(device(), buffer.handle.get(), buffer.memory.get(), 0), "binding memory");

  const VkBufferDeviceAddressInfo which{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                        buffer.handle.get()};
  buffer.address = vkGetBufferDeviceAddress(device(), &which);
  if (use != MemoryUse::kernels) {
    void* mapped = nullptr;
    check(vkMapMemory(device(), buffer.memory.get(), 0, VK_WHOLE_SIZE, 0, &mapped), "mapping memory");
    buffer.mapped = static_cast<std::byte*>(mapped);
  }
  return buffer;
}

Owned<VkDeviceMemory> Gpu::allocateMemory(const VkMemoryRequirements& needs, MemoryUse use) {
  if (allocations_ >= adapter_.limits.maxMemoryAllocationCount) {
    throw OutOfMemory(fmt::format("after {} arrays, which is all that it allows", allocations_.load()));
  }
  const VkMemoryAllocateFlagsInfo addressable{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                              VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  constexpr VkMemoryPropertyFlags ordinary = onCard | mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

  // Drivers list their types best first; others, such as protected ones, need features that are off.
  VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  for (const VkMemoryPropertyFlags wanted : memoryChoices(use)) {
    for (std::uint32_t index = 0; index < adapter_.memory.memoryTypeCount; ++index) {
      const auto [flags, heap] = adapter_.memory.memoryTypes[index];
      const bool suits = (needs.memoryTypeBits >> index & 1) != 0 && (flags & wanted) == wanted &&
                         (flags & ~ordinary) == 0 && needs.size <= adapter_.memory.memoryHeaps[heap].size;
      if (!suits) continue;
      const VkMemoryAllocateInfo request{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressable, needs.size,
                                         index};
      VkDeviceMemory memory = VK_NULL_HANDLE;
      result = vkAllocateMemory(device(), &request, nullptr, &memory);
      if (result != VK_SUCCESS) continue;
      ++allocations_;
      return {memory, [this](VkDeviceMemory owned) {
                vkFreeMemory(device(), owned, nullptr);
                --allocations_;
              }};
    }
  }
  check(result, fmt::format("allocating {} MiB", needs.size >> 20));
  return {};
}

Owned<VkShaderModule> Gpu::loadShader(Spirv spirv, std::string_view doing) const {
  const std::span<const std::uint32_t> code = spirv();
  Owned<VkShaderModule> shader = create(vkCreateShaderModule, vkDestroyShaderModule,
                                        {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = code.size_bytes(),
                                         .pCode = code.data()},
                                        doing);
  instance_->throwIfMisused();  // Before a driver is handed invalid code.
  return shader;
}

uint Gpu::wideWorkgroupSize() const {
  // A software driver runs a workgroup on one core, where threads only add to the cost of its barriers.
  if (adapter_.info.software) return workgroupSize;
  return std::bit_floor(std::min({widestWorkgroup, adapter_.limits.maxComputeWorkGroupInvocations,
                                  adapter_.limits.maxComputeWorkGroupSize[0]}));
}

VkPipeline Gpu::pipelineFor(const Kernel& kernel) {
  std::unique_lock lock(pipelinesMutex_);
  Owned<VkPipeline>& pipeline = pipelines_[&kernel];
  if (pipeline) return pipeline.get();
  lock.unlock();  // Compiling may take seconds, for which a window must not stand still.

  const std::string doing = fmt::format("compiling the kernel {}", kernel.name);
  const Owned<VkShaderModule> shader = loadShader(kernel.spirv, doing);
  const uint threads = wideWorkgroupSize();
  const VkSpecializationMapEntry onlyConstant{0, 0, sizeof(threads)};
  const VkSpecializationInfo ofWide{1, &onlyConstant, sizeof(threads), &threads};
  const VkComputePipelineCreateInfo description{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader.get(),
                .pName = "main",
                .pSpecializationInfo = kernel.isWide ? &ofWide : nullptr},
      .layout = pipelineLayout()};
  VkPipeline handle = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device(), pipelineCache(), 1, &description, nullptr, &handle), doing);
  Owned<VkPipeline> compiled = own(handle, vkDestroyPipeline);
  lock.lock();
  if (!pipeline) pipeline = std::move(compiled);
  return pipeline.get();
}

std::shared_ptr<Gpu> openGpu(SoftwareDrivers software, Tracing tracing, CardChoice choice,
                             const std::vector<std::string>& windowExtensions) {
  static std::mutex mutex;
  static std::weak_ptr<Gpu> ofWindow;
  static std::optional<int> cardOfWindow;
  const std::scoped_lock lock(mutex);
  const auto isAllowed = [&](const Adapter& adapter) {
    return !adapter.info.software || software == SoftwareDrivers::allowed;
  };
  if (std::shared_ptr<Gpu> gpu = ofWindow.lock(); gpu && windowExtensions.empty()) {
    if (isAllowed(gpu->adapter()) && !(gpu->adapter().rays && tracing == Tracing::compute) &&
        choice.card == cardOfWindow)
      return gpu;
  }

  auto instance = std::make_unique<Instance>(windowExtensions);
  std::optional<Adapter> adapter = chosenFrom(instance->adapters(), choice);
  if (!adapter || !isAllowed(*adapter)) return nullptr;
  if (tracing == Tracing::compute) adapter->rays.reset();
  if (adapter->rays && !adapter->rays->hasHardware && tracing == Tracing::pipelineIfHardware)
    adapter->rays.reset();
  adapter->info.rayPipeline = adapter->rays.has_value();
  auto gpu = std::make_shared<Gpu>(std::move(instance), *adapter);
  if (!windowExtensions.empty()) {
    ofWindow = gpu;
    cardOfWindow = choice.card;
  }
  return gpu;
}

}  // namespace meniscus::vulkan
