// A game's own Vulkan device, under the validation layer if that is installed. Nothing here knows of liquid.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

inline void check(VkResult result) {
  if (result < 0) throw std::runtime_error("Vulkan failed with " + std::to_string(result));
}

class HostDevice {
 public:
  HostDevice() {
    makeInstance();
    uint32_t count = 1;
    check(vkEnumeratePhysicalDevices(instance, &count, &physical));
    if (count == 0) throw std::runtime_error("there is no Vulkan device");
    std::vector<VkQueueFamilyProperties> families(count = 16);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
    constexpr VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    while ((families.at(family).queueFlags & both) != both) ++family;

    // These three are all that Meniscus asks for.
    const VkPhysicalDeviceVulkan12Features features{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .scalarBlockLayout = VK_TRUE,
        .timelineSemaphore = VK_TRUE,
        .bufferDeviceAddress = VK_TRUE};
    const float priority = 1;
    const VkDeviceQueueCreateInfo queues{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = family,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queues};
    check(vkCreateDevice(physical, &info, nullptr, &device));
    vkGetDeviceQueue(device, family, 0, &queue);
  }
  HostDevice(const HostDevice&) = delete;
  HostDevice& operator=(const HostDevice&) = delete;
  ~HostDevice() {
    for (VkDeviceMemory memory : memories_) vkFreeMemory(device, memory, nullptr);
    vkDestroyDevice(device, nullptr);
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, messenger_, nullptr);
    vkDestroyInstance(instance, nullptr);
  }

  /// It lasts as long as the device.
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    uint32_t type = 0;
    while (type < memory.memoryTypeCount && ((needs.memoryTypeBits >> type & 1) == 0 ||
                                             (memory.memoryTypes[type].propertyFlags & wanted) != wanted))
      ++type;
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .allocationSize = needs.size,
                                    .memoryTypeIndex = type};
    check(vkAllocateMemory(device, &info, nullptr, &memories_.emplace_back()));
    return memories_.back();
  }

  static inline int complaints = 0;
  bool isValidated = false;
  VkInstance instance{};
  VkPhysicalDevice physical{};
  VkDevice device{};
  uint32_t family = 0;
  VkQueue queue{};

 private:
  static VKAPI_ATTR VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                                 VkDebugUtilsMessageTypeFlagsEXT,
                                                 const VkDebugUtilsMessengerCallbackDataEXT* data, void*) {
    std::fprintf(stderr, "%s\n", data->pMessage);
    ++complaints;
    return VK_FALSE;
  }

  void makeInstance() {
    const char* layer = "VK_LAYER_KHRONOS_validation";
    const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                              .pApplicationInfo = &application,
                              .enabledLayerCount = 1,
                              .ppEnabledLayerNames = &layer,
                              .enabledExtensionCount = 1,
                              .ppEnabledExtensionNames = &extension};
    isValidated = vkCreateInstance(&info, nullptr, &instance) == VK_SUCCESS;
    info.enabledLayerCount = 0;
    if (!isValidated) check(vkCreateInstance(&info, nullptr, &instance));

    const VkDebugUtilsMessengerCreateInfoEXT messages{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = complain};
    check(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
        instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &messages, nullptr, &messenger_));
  }

  VkDebugUtilsMessengerEXT messenger_{};
  std::vector<VkDeviceMemory> memories_;
};
