#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "device/vulkan/ray_support.h"
#include "meniscus/devices.h"

namespace meniscus::vulkan {

struct QueueFamily {
  std::uint32_t number;
  std::uint32_t timestampBits;  ///< 0 where it has no clock.
};

/// A physical device that has all that the kernels need.
struct Adapter {
  VkPhysicalDevice handle;
  DeviceInfo info;
  VkPhysicalDeviceLimits limits;
  VkPhysicalDeviceMemoryProperties memory;
  VkDeviceSize largestAllocation;
  QueueFamily firstQueue;
  /// Another family that computes. Queues of one family seldom run side by side.
  std::optional<QueueFamily> secondQueue;
  int rank;  ///< Lower is better.
  std::optional<RaySupport> rays;
};

/// The connection to the drivers. MENISCUS_VULKAN_VALIDATION=1 turns the validation layer on.
class Instance {
 public:
  /// With the extensions that a window system needs, it can also make swapchains.
  explicit Instance(const std::vector<std::string>& windowExtensions = {});
  /// The host's own.
  explicit Instance(const HostGpu& host);
  /// Aborts if the layer found a fault that was never thrown, such as a leak, since nothing else can tell.
  ~Instance();

  /// Best first. None without a loader or a driver. For a window, only those that have swapchains.
  std::vector<Adapter> adapters() const;

  /// With the host's queue, and no ray pipeline. Throws DeviceError if it will not do.
  static Adapter adapterOf(const HostGpu& host);
  /// Why a driver or a card is not among them.
  std::vector<std::string> problems() const;

  VkInstance handle() const { return instance_.get(); }
  bool hasLabels() const { return hasLabels_; }
  bool servesWindow() const { return servesWindow_; }

  /// Throws DeviceError with the layer's first warning or error since the last call.
  void throwIfMisused();

 private:
  static VKAPI_ATTR VkBool32 VKAPI_CALL noteMisuse(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                                   VkDebugUtilsMessageTypeFlagsEXT,
                                                   const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                   void* self);

  std::mutex misuseMutex_;
  std::string misuse_;
  std::vector<std::string> loaderErrors_;  ///< From its start, when it opens the drivers.
  bool hasLabels_ = false;
  bool servesWindow_;
  Owned<VkInstance> instance_;
  Owned<VkDebugUtilsMessengerEXT> messenger_;
};

}  // namespace meniscus::vulkan
