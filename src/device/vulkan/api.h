// Vulkan's functions, found at run time, with owned handles and checked results.
#pragma once

#define VK_NO_PROTOTYPES
#include <fmt/core.h>
#include <vulkan/vulkan.h>

// clang-format off
#include "private_volk_names.h"
#include <volk.h>
// clang-format on

#include <algorithm>
#include <bit>
#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

#include "meniscus/error.h"

namespace meniscus::vulkan {

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

class OutOfMemory : public DeviceMemoryError {
 public:
  /// `how` completes "out of memory".
  explicit OutOfMemory(std::string_view how)
      : DeviceMemoryError(
            fmt::format("the Vulkan device is out of memory {}; raise domain.cell, lower render.size "
                        "or use the CPU device",
                        how)) {}
};

/// `doing` completes "while ...".
inline void check(VkResult result, std::string_view doing) {
  if (result >= VK_SUCCESS) return;
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY ||
      result == VK_ERROR_TOO_MANY_OBJECTS) {
    throw OutOfMemory(fmt::format("while {}", doing));
  }
  if (result == VK_ERROR_DEVICE_LOST) {
    throw DeviceError(fmt::format(
        "the Vulkan device was lost while {}: its driver has reset it; try again, or use the CPU device",
        doing));
  }
  if (result == VK_ERROR_INITIALIZATION_FAILED)
    throw DeviceError(fmt::format("the Vulkan driver failed to start while {}", doing));
  throw DeviceError(fmt::format("Vulkan gave error {} while {}", static_cast<int>(result), doing));
}

inline VkDeviceAddress addressOf(const void* pointer) { return std::bit_cast<VkDeviceAddress>(pointer); }

inline VkDeviceSize roundedUp(VkDeviceSize value, VkDeviceSize multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// Calls one of Vulkan's listing functions for the count, and again for the items.
template <class Item, class List, class... Arguments>
std::vector<Item> listOf(List list, Arguments... arguments) {
  std::uint32_t count = 0;
  list(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  if (count > 0) list(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

inline bool isAmong(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
  return std::ranges::any_of(extensions,
                             [&](const auto& extension) { return extension.extensionName == name; });
}

}  // namespace meniscus::vulkan
