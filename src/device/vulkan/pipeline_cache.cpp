#include "device/vulkan/pipeline_cache.h"

#include <fmt/format.h>

#include "platform/files.h"
#include "platform/pending_file.h"

namespace meniscus::vulkan {
namespace {

/// The kernels of earlier releases stay in it, so beyond this it starts afresh.
constexpr std::size_t largestFile = 128 << 20;

/// The identifier changes with the card and with the driver's version.
std::filesystem::path fileFor(VkPhysicalDevice adapter, const std::filesystem::path& folder) {
  if (folder.empty()) return {};
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(adapter, &properties);
  return folder / "meniscus" /
         fmt::format("{:x}-{:02x}.pipelines", properties.deviceID,
                     fmt::join(properties.pipelineCacheUUID, ""));
}

std::string contentsOf(const std::filesystem::path& file) {
  try {
    return readWholeFile(file);
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

PipelineCache::PipelineCache(VkPhysicalDevice adapter, VkDevice device, const std::filesystem::path& folder)
    : device_(device), file_(fileFor(adapter, folder)) {
  const std::string stored = contentsOf(file_);
  storedBytes_ = stored.size();
  const VkPipelineCacheCreateInfo description{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
      .initialDataSize = storedBytes_ > largestFile ? 0 : storedBytes_,
      .pInitialData = stored.data()};
  check(vkCreatePipelineCache(device, &description, nullptr, &handle_), "opening");
}

PipelineCache::~PipelineCache() {
  try {
    save();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the folder may be read-only, or another run be writing
  }
  vkDestroyPipelineCache(device_, handle_, nullptr);
}

void PipelineCache::save() const {
  std::size_t size = 0;
  check(vkGetPipelineCacheData(device_, handle_, &size, nullptr), "closing");
  if (size == storedBytes_ || file_.empty()) return;
  std::string bytes(size, 0);
  check(vkGetPipelineCacheData(device_, handle_, &size, bytes.data()), "closing");
  makeFolders(file_.parent_path());
  writeWholeFile(file_, {bytes.data(), size});
}

}  // namespace meniscus::vulkan
