// A Vulkan driver that passes lavapipe off as the least discrete card that the specification allows. The
// validation layer lies above it, and so holds a program to these limits.
//
// The card has no clock and no subgroup operations. The host cannot map its memory, the host's cached memory
// is not coherent, and new memory holds rubbish. These variables are read at each call:
//   CARD_MEBIBYTES       the size of its memory
//   CARD_LOST_AT_SUBMIT  from this submission of a device on, counted from 1, the device is lost
//   CARD_LOST_AT_WAIT    the same, for waits
//   CARD_CLAIMED_MEBIBYTES  the size that it says its memory has
//   CARD_WILL_NOT_OPEN   1: it is listed, but no device can be made
//   CARD_SKIPS_WORK      1: it drops every dispatch, and reports no error
//   CARD_MINOR_VERSION   of Vulkan 1
//   CARD_QUEUES          2: it has a second family. That queue runs nothing until something waits for it,
//   which
//                        is the worst order for work that forgets to. Each submission that overtakes it adds
//                        1 to CARD_OVERTAKEN
// It serves one device at a time, on one thread. It cannot catch the host reading through a device address,
// and leaves lavapipe's subgroup size and ray limits as they are.
#include <dlfcn.h>
#include <vulkan/vk_icd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

constexpr std::uint32_t mostAllocations = 4096;
constexpr VkDeviceSize largestAllocation = 1 << 30;

constexpr std::uint32_t hostHeap = 0;
constexpr std::uint32_t cardHeap = 1;
constexpr VkPhysicalDeviceMemoryProperties memoryOfCard{
    4,
    {{0, hostHeap},
     {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, cardHeap},
     {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, hostHeap},
     {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, hostHeap}},
    2,
    {{4 * largestAllocation, 0}, {2 * largestAllocation, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};

struct Allocation {
  VkMemoryType type;
  VkDeviceSize bytes;
};

/// As Meniscus makes them: one command buffer, and at most one timeline semaphore each way.
struct HeldSubmission {
  VkCommandBuffer commands;
  VkFence done;
  VkSemaphore awaited = VK_NULL_HANDLE;
  std::uint64_t awaitedValue = 0;
  VkSemaphore signalled = VK_NULL_HANDLE;
  std::uint64_t signalledValue = 0;
};

struct Card {
  VK_LOADER_DATA secondQueue{ICD_LOADER_MAGIC};
  VkQueue realQueue = VK_NULL_HANDLE;
  std::vector<HeldSubmission> held;
  std::map<VkDeviceMemory, Allocation> allocations;
  std::uint64_t submissions = 0;
  std::uint64_t waits = 0;
  bool isLost = false;
} card;

VkInstance lastInstance = VK_NULL_HANDLE;

template <class Function>
Function* exportedByLavapipe(const char* name) {
  static void* const library = dlopen("libvulkan_lvp.so", RTLD_NOW);
  return library == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(library, name));
}
#define EXPORTED(name) exportedByLavapipe<decltype(name)>(#name)
#define REAL(name) reinterpret_cast<PFN_##name>(EXPORTED(vk_icdGetInstanceProcAddr)(lastInstance, #name))

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::strtoull(text, nullptr, 10);
}

void lower(VkPhysicalDeviceProperties& properties) {
  properties.apiVersion = VK_MAKE_API_VERSION(0, 1, setting("CARD_MINOR_VERSION", 2), 0);
  properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  std::memcpy(properties.deviceName, "Least card", sizeof("Least card"));
  VkPhysicalDeviceLimits& limits = properties.limits;
  limits.maxPushConstantsSize = 128;
  limits.maxMemoryAllocationCount = mostAllocations;
  limits.maxComputeSharedMemorySize = 16384;
  limits.maxComputeWorkGroupInvocations = 128;
  for (int axis = 0; axis < 3; ++axis) {
    limits.maxComputeWorkGroupCount[axis] = 65535;
    limits.maxComputeWorkGroupSize[axis] = axis < 2 ? 128 : 64;
  }
  limits.timestampComputeAndGraphics = VK_FALSE;
}

void getProperties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties* properties) {
  REAL(vkGetPhysicalDeviceProperties)(adapter, properties);
  lower(*properties);
}

void getProperties2(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2* all) {
  REAL(vkGetPhysicalDeviceProperties2)(adapter, all);
  lower(all->properties);
  for (auto* next = static_cast<VkBaseOutStructure*>(all->pNext); next != nullptr; next = next->pNext) {
    if (next->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES) continue;
    auto* properties = reinterpret_cast<VkPhysicalDeviceVulkan11Properties*>(next);
    properties->maxMemoryAllocationSize = largestAllocation;
    properties->subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
  }
}

void getQueues(VkPhysicalDevice adapter, std::uint32_t* count, VkQueueFamilyProperties* families) {
  REAL(vkGetPhysicalDeviceQueueFamilyProperties)(adapter, count, families);
  *count = setting("CARD_QUEUES", 1);
  if (families == nullptr) return;
  families->timestampValidBits = 0;
  std::fill_n(families + 1, *count - 1, families[0]);
}

VkQueue secondQueue() { return reinterpret_cast<VkQueue>(&card.secondQueue); }

void getQueue(VkDevice device, std::uint32_t family, std::uint32_t number, VkQueue* queue) {
  REAL(vkGetDeviceQueue)(device, 0, number, &card.realQueue);
  *queue = family == 0 ? card.realQueue : secondQueue();
}

void hold(const VkSubmitInfo& work, VkFence done) {
  HeldSubmission& held = card.held.emplace_back(HeldSubmission{work.pCommandBuffers[0], done});
  const auto* values = static_cast<const VkTimelineSemaphoreSubmitInfo*>(work.pNext);
  if (work.waitSemaphoreCount > 0) {
    held.awaited = work.pWaitSemaphores[0];
    held.awaitedValue = values->pWaitSemaphoreValues[0];
  }
  if (work.signalSemaphoreCount > 0) {
    held.signalled = work.pSignalSemaphores[0];
    held.signalledValue = values->pSignalSemaphoreValues[0];
  }
}

void runHeld() {
  for (const HeldSubmission& held : std::exchange(card.held, {})) {
    const std::uint32_t waits = held.awaited != VK_NULL_HANDLE ? 1 : 0;
    const std::uint32_t signals = held.signalled != VK_NULL_HANDLE ? 1 : 0;
    const VkTimelineSemaphoreSubmitInfo values{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               nullptr,
                                               waits,
                                               &held.awaitedValue,
                                               signals,
                                               &held.signalledValue};
    const VkPipelineStageFlags everyStage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo work{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            &values,
                            waits,
                            &held.awaited,
                            &everyStage,
                            1,
                            &held.commands,
                            signals,
                            &held.signalled};
    REAL(vkQueueSubmit)(card.realQueue, 1, &work, held.done);
  }
}

VkResult waitForQueue(VkQueue queue) {
  if (queue == secondQueue()) runHeld();
  return REAL(vkQueueWaitIdle)(card.realQueue);
}

void getMemory(VkPhysicalDevice, VkPhysicalDeviceMemoryProperties* memory) {
  *memory = memoryOfCard;
  memory->memoryHeaps[cardHeap].size = setting("CARD_CLAIMED_MEBIBYTES", 2048) << 20;
}

void getNeeds(VkDevice device, VkBuffer buffer, VkMemoryRequirements* needs) {
  REAL(vkGetBufferMemoryRequirements)(device, buffer, needs);
  needs->memoryTypeBits = (1 << memoryOfCard.memoryTypeCount) - 1;
}

VkResult createDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo* description,
                      const VkAllocationCallbacks* allocator, VkDevice* device) {
  if (setting("CARD_WILL_NOT_OPEN", 0) == 1) return VK_ERROR_INITIALIZATION_FAILED;
  card = {};
  VkDeviceCreateInfo withOneQueue = *description;
  withOneQueue.queueCreateInfoCount = 1;
  return REAL(vkCreateDevice)(adapter, &withOneQueue, allocator, device);
}

bool hasRoomFor(const Allocation& wanted) {
  VkDeviceSize bytes = wanted.bytes;
  for (const auto& [memory, held] : card.allocations)
    bytes += held.type.heapIndex == cardHeap ? held.bytes : 0;
  return wanted.type.heapIndex == hostHeap || bytes <= setting("CARD_MEBIBYTES", 2048) << 20;
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* request,
                  const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  const Allocation wanted{memoryOfCard.memoryTypes[request->memoryTypeIndex], request->allocationSize};
  if (!hasRoomFor(wanted)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  VkMemoryAllocateInfo ofOnlyType = *request;
  ofOnlyType.memoryTypeIndex = 0;
  const VkResult result = REAL(vkAllocateMemory)(device, &ofOnlyType, allocator, memory);
  if (result != VK_SUCCESS) return result;
  card.allocations[*memory] = wanted;
  void* bytes = nullptr;
  REAL(vkMapMemory)(device, *memory, 0, VK_WHOLE_SIZE, 0, &bytes);
  std::memset(bytes, 0xff, wanted.bytes);
  REAL(vkUnmapMemory)(device, *memory);
  return VK_SUCCESS;
}

void release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  card.allocations.erase(memory);
  REAL(vkFreeMemory)(device, memory, allocator);
}

// Meniscus flushes nothing, so it has no business with memory that is not coherent.
VkResult map(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
             VkMemoryMapFlags flags, void** bytes) {
  if ((card.allocations[memory].type.propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0)
    return VK_ERROR_MEMORY_MAP_FAILED;
  return REAL(vkMapMemory)(device, memory, offset, size, flags, bytes);
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* work, VkFence done) {
  card.isLost = card.isLost || ++card.submissions >= setting("CARD_LOST_AT_SUBMIT", UINT64_MAX);
  if (card.isLost) return VK_ERROR_DEVICE_LOST;
  if (queue == secondQueue()) {
    hold(*work, done);
    return VK_SUCCESS;
  }
  if (work->waitSemaphoreCount > 0) runHeld();
  if (!card.held.empty())
    setenv("CARD_OVERTAKEN", std::to_string(setting("CARD_OVERTAKEN", 0) + 1).c_str(), 1);
  return REAL(vkQueueSubmit)(queue, count, work, done);
}

// A wait for the whole queue still succeeds. The specification counts a loss as the end of all work, but the
// validation layer does not.
VkResult waitForFences(VkDevice device, std::uint32_t count, const VkFence* fences, VkBool32 forAll,
                       std::uint64_t patience) {
  card.isLost = card.isLost || ++card.waits >= setting("CARD_LOST_AT_WAIT", UINT64_MAX);
  if (std::ranges::count(card.held, fences[0], &HeldSubmission::done) > 0) runHeld();
  return card.isLost ? VK_ERROR_DEVICE_LOST : REAL(vkWaitForFences)(device, count, fences, forAll, patience);
}

void dispatch(VkCommandBuffer commands, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  if (setting("CARD_SKIPS_WORK", 0) == 0) REAL(vkCmdDispatch)(commands, x, y, z);
}

void dispatchIndirectly(VkCommandBuffer commands, VkBuffer sizes, VkDeviceSize offset) {
  if (setting("CARD_SKIPS_WORK", 0) == 0) REAL(vkCmdDispatchIndirect)(commands, sizes, offset);
}

PFN_vkVoidFunction getDeviceFunction(VkDevice device, const char* name);

PFN_vkVoidFunction replacementOr(std::string_view wanted, PFN_vkVoidFunction real) {
#define REPLACE(name, function) \
  if (wanted == #name) return reinterpret_cast<PFN_vkVoidFunction>(PFN_##name{function})
  REPLACE(vkGetPhysicalDeviceProperties, getProperties);
  REPLACE(vkGetPhysicalDeviceProperties2, getProperties2);
  REPLACE(vkGetPhysicalDeviceQueueFamilyProperties, getQueues);
  REPLACE(vkGetPhysicalDeviceMemoryProperties, getMemory);
  REPLACE(vkGetBufferMemoryRequirements, getNeeds);
  REPLACE(vkCreateDevice, createDevice);
  REPLACE(vkGetDeviceProcAddr, getDeviceFunction);
  REPLACE(vkAllocateMemory, allocate);
  REPLACE(vkFreeMemory, release);
  REPLACE(vkMapMemory, map);
  REPLACE(vkCmdDispatch, dispatch);
  REPLACE(vkCmdDispatchIndirect, dispatchIndirectly);
  REPLACE(vkGetDeviceQueue, getQueue);
  REPLACE(vkQueueWaitIdle, waitForQueue);
  REPLACE(vkQueueSubmit, submit);
  REPLACE(vkWaitForFences, waitForFences);
  return real;
}

PFN_vkVoidFunction getDeviceFunction(VkDevice device, const char* name) {
  return replacementOr(name, REAL(vkGetDeviceProcAddr)(device, name));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): the
// loader's
VkResult vk_icdNegotiateLoaderICDInterfaceVersion(std::uint32_t* version) {
  auto* const negotiate = EXPORTED(vk_icdNegotiateLoaderICDInterfaceVersion);
  return negotiate == nullptr ? VK_ERROR_INCOMPATIBLE_DRIVER : negotiate(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  if (instance != VK_NULL_HANDLE) lastInstance = instance;
  PFN_vkVoidFunction real = EXPORTED(vk_icdGetInstanceProcAddr)(instance, name);
  return real == nullptr ? nullptr : replacementOr(name, real);
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char* name) {
  return EXPORTED(vk_icdGetPhysicalDeviceProcAddr)(instance, name);
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
