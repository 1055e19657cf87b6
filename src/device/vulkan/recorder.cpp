#include "device/vulkan/recorder.h"

#include <utility>

namespace meniscus::vulkan {
namespace {

// A step has a few batches, each in a version for every number of pressure iterations.
constexpr std::size_t mostKept = 48;

}  // namespace

Recorder::Recorder(Gpu& gpu, std::uint32_t queueFamily)
    : device_(gpu.device()),
      pool_(gpu.create(vkCreateCommandPool, vkDestroyCommandPool,
                       {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, queueFamily}, "opening")) {}

VkCommandBuffer Recorder::record() const {
  const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_.get(),
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(device_, &one, &commands), "recording work");
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin), "recording work");
  for (std::size_t at = 0; at < script_.size();)
    at += sizeof(Player) + valueAt<Player>(&script_[at])(&script_[at + sizeof(Player)], commands);
  check(vkEndCommandBuffer(commands), "recording work");
  return commands;
}

VkCommandBuffer Recorder::finish() {
  if (std::exchange(isOutOfDate_, false) || kept_.size() > mostKept) {
    for (const auto& [script, commands] : kept_) vkFreeCommandBuffers(device_, pool_.get(), 1, &commands);
    kept_.clear();
  }
  auto found = kept_.find(script_);
  if (found == kept_.end()) found = kept_.emplace(script_, record()).first;
  script_.clear();
  return found->second;
}

}  // namespace meniscus::vulkan
