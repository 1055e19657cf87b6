#pragma once

#include <filesystem>

#include "device/vulkan/api.h"

namespace meniscus::vulkan {

/// The driver's compiled kernels, kept from run to run in the user's cache folder. A file that cannot be read
/// or written only costs the time to compile them again.
class PipelineCache {
 public:
  /// With no `folder`, it is not stored.
  PipelineCache(VkPhysicalDevice adapter, VkDevice device, const std::filesystem::path& folder);
  PipelineCache(const PipelineCache&) = delete;
  PipelineCache& operator=(const PipelineCache&) = delete;
  ~PipelineCache();

  VkPipelineCache handle() const { return handle_; }

 private:
  void save() const;

  VkDevice device_;
  std::filesystem::path file_;  ///< Empty if the user has no such folder.
  std::size_t storedBytes_ = 0;
  VkPipelineCache handle_ = VK_NULL_HANDLE;
};

}  // namespace meniscus::vulkan
