// Vulkan commands as plain values, so that a batch can be compared with an earlier one.
#pragma once

#include <array>

#include "device/vulkan/gpu.h"

namespace meniscus::vulkan {

struct Launch {
  VkPipeline pipeline;
  VkPipelineLayout layout;
  PushConstants pushed;
  VkBuffer sizes;  ///< The count of workgroups lies here, so that it can change with no new recording.
  VkDeviceSize placeOfSizes;

  void operator()(VkCommandBuffer commands) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(pushed), &pushed);
    vkCmdDispatchIndirect(commands, sizes, placeOfSizes);
  }
};

struct Copy {
  VkBuffer source;
  VkBuffer target;
  VkBufferCopy region;

  void operator()(VkCommandBuffer commands) const { vkCmdCopyBuffer(commands, source, target, 1, &region); }
};

struct Clear {
  VkBuffer buffer;
  VkDeviceSize offset;
  VkDeviceSize bytes;

  void operator()(VkCommandBuffer commands) const { vkCmdFillBuffer(commands, buffer, offset, bytes, 0); }
};

struct Barrier {
  VkPipelineStageFlags stagesBefore;
  VkAccessFlags accessBefore;
  VkPipelineStageFlags stagesAfter;
  VkAccessFlags accessAfter;

  void operator()(VkCommandBuffer commands) const {
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, accessBefore, accessAfter};
    vkCmdPipelineBarrier(commands, stagesBefore, stagesAfter, 0, 1, &memory, 0, nullptr, 0, nullptr);
  }
};

struct ResetTimestamps {
  VkQueryPool pool;
  std::uint64_t count;

  void operator()(VkCommandBuffer commands) const { vkCmdResetQueryPool(commands, pool, 0, count); }
};

struct Timestamp {
  VkQueryPool pool;
  std::uint64_t number;

  void operator()(VkCommandBuffer commands) const {
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, number);
  }
};

/// For GPU debuggers. One with no name ends the last.
struct Label {
  std::array<char, 32> name{};

  void operator()(VkCommandBuffer commands) const {
    if (name[0] == 0) return vkCmdEndDebugUtilsLabelEXT(commands);
    const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, name.data()};
    vkCmdBeginDebugUtilsLabelEXT(commands, &label);
  }
};

}  // namespace meniscus::vulkan
