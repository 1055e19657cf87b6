#include "device/vulkan/ray_pipelines.h"

#include <algorithm>

namespace meniscus {

std::span<const std::uint32_t> nothingRmissSpirv();

namespace vulkan {
namespace {

constexpr VkShaderStageFlags rayStages =
    VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_INTERSECTION_BIT_KHR | VK_SHADER_STAGE_ANY_HIT_BIT_KHR |
    VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;

VkRayTracingShaderGroupCreateInfoKHR groupOfOne(std::uint32_t shader) {
  return {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
          .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
          .generalShader = shader,
          .closestHitShader = VK_SHADER_UNUSED_KHR,
          .anyHitShader = VK_SHADER_UNUSED_KHR,
          .intersectionShader = VK_SHADER_UNUSED_KHR};
}

}  // namespace

RayPipelines::RayPipelines(Gpu& gpu, const RaySupport& support)
    : gpu_(gpu), support_(support), layout_(gpu.layoutPushing(rayStages, sizeof(RayPushConstants))) {}

const RayPipeline& RayPipelines::pipelineFor(const Kernel& kernel) {
  RayPipeline& pipeline = pipelines_[&kernel];
  if (!pipeline.handle) pipeline = withTable(compile(kernel));
  return pipeline;
}

Owned<VkPipeline> RayPipelines::compile(const Kernel& kernel) const {
  const std::string doing = fmt::format("compiling the ray kernel {}", kernel.name);
  std::vector<Owned<VkShaderModule>> modules;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  const auto add = [&](Spirv code, VkShaderStageFlagBits stage) -> std::uint32_t {
    if (code == nullptr) return VK_SHADER_UNUSED_KHR;
    modules.push_back(gpu_.loadShader(code, doing));
    stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = stage,
                      .module = modules.back().get(),
                      .pName = "main"});
    return stages.size() - 1;
  };

  const Spirv generation = support_.reorders ? kernel.reorderingRayGeneration : kernel.rayGeneration;
  std::vector groups{groupOfOne(add(generation, VK_SHADER_STAGE_RAYGEN_BIT_KHR)),
                     groupOfOne(add(nothingRmissSpirv, VK_SHADER_STAGE_MISS_BIT_KHR))};
  std::ranges::transform(groups_, std::back_inserter(groups), [&](const HitGroup& group) {
    return VkRayTracingShaderGroupCreateInfoKHR{
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .type = group.intersection != nullptr ? VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
                                              : VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
        .generalShader = VK_SHADER_UNUSED_KHR,
        .closestHitShader = add(group.closestHit, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR),
        .anyHitShader = add(group.anyHit, VK_SHADER_STAGE_ANY_HIT_BIT_KHR),
        .intersectionShader = add(group.intersection, VK_SHADER_STAGE_INTERSECTION_BIT_KHR)};
  });

  const VkRayTracingPipelineCreateInfoKHR description{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .stageCount = static_cast<std::uint32_t>(stages.size()),
      .pStages = stages.data(),
      .groupCount = static_cast<std::uint32_t>(groups.size()),
      .pGroups = groups.data(),
      .maxPipelineRayRecursionDepth = 1,  // Only kernels trace, and every driver allows that.
      .layout = layout_.get()};
  VkPipeline handle = VK_NULL_HANDLE;
  check(vkCreateRayTracingPipelinesKHR(gpu_.device(), VK_NULL_HANDLE, gpu_.pipelineCache(), 1, &description,
                                       nullptr, &handle),
        doing);
  return gpu_.own(handle, vkDestroyPipeline);
}

// Each group has a record of its own, on a boundary at which a region of the table may start.
RayPipeline RayPipelines::withTable(Owned<VkPipeline> handle) const {
  const VkPhysicalDeviceRayTracingPipelinePropertiesKHR& limits = support_.pipelines;
  const VkDeviceSize alignment = max(limits.shaderGroupBaseAlignment, limits.shaderGroupHandleAlignment);
  const VkDeviceSize stride = roundedUp(limits.shaderGroupHandleSize, alignment);
  const std::uint32_t records = 2 + groups_.size();

  GpuBuffer table = gpu_.createBuffer(records * stride + alignment, MemoryUse::arguments);
  const VkDeviceAddress first = roundedUp(table.address, alignment);
  for (std::uint32_t group = 0; group < records; ++group) {
    check(vkGetRayTracingShaderGroupHandlesKHR(gpu_.device(), handle.get(), group, 1,
                                               limits.shaderGroupHandleSize,
                                               table.mapped + (first - table.address) + group * stride),
          "listing a ray kernel's shaders");
  }
  return {std::move(handle),
          std::move(table),
          {first, stride, stride},
          {first + stride, stride, stride},
          {first + 2 * stride, stride, groups_.size() * stride}};
}

uint RayPipelines::widestLaunch() const {
  const VkPhysicalDeviceLimits& limits = gpu_.adapter().limits;
  return std::min<std::uint64_t>(
      support_.pipelines.maxRayDispatchInvocationCount,
      std::uint64_t{limits.maxComputeWorkGroupCount[0]} * limits.maxComputeWorkGroupSize[0]);
}

void TraceRays::operator()(VkCommandBuffer commands) const {
  const VkStridedDeviceAddressRegionKHR noCallables{};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline->handle.get());
  vkCmdPushConstants(commands, layout, rayStages, 0, sizeof(pushed), &pushed);
  vkCmdTraceRaysKHR(commands, &pipeline->generation, &pipeline->miss, &pipeline->hit, &noCallables, items, 1,
                    1);
}

}  // namespace vulkan
}  // namespace meniscus
