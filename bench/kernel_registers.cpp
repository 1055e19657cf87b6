// What a driver's compiler makes of compute kernels, given the files of their SPIR-V words that the build
// writes. scripts/check-registers runs it on AMD's compiler. The status is 1 if any kernel spills vector
// registers, which go to memory. Spilled scalar ones only move to the lanes of a vector register.
#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <map>

#include "device/vulkan/gpu.h"

namespace meniscus::vulkan {
namespace {

constexpr int skippedStatus = 77;
constexpr std::string_view doing = "compiling";

std::vector<std::uint32_t> wordsIn(const std::filesystem::path& file) {
  std::vector<std::uint32_t> words;
  std::ifstream text(file);
  for (std::uint32_t word = 0; text >> std::hex >> word; text.ignore()) words.push_back(word);
  return words;
}

class Compiler {
 public:
  explicit Compiler(const Adapter& adapter) {
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = adapter.firstQueue.number,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, nullptr, VK_TRUE};
    const VkPhysicalDeviceVulkan12Features features{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &statistics,
        .scalarBlockLayout = VK_TRUE,
        .bufferDeviceAddress = VK_TRUE};
    const char* extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    const VkDeviceCreateInfo description{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                         .pNext = &features,
                                         .queueCreateInfoCount = 1,
                                         .pQueueCreateInfos = &queue,
                                         .enabledExtensionCount = 1,
                                         .ppEnabledExtensionNames = &extension};
    check(vkCreateDevice(adapter.handle, &description, nullptr, &device_), doing);
    const VkPushConstantRange pushed{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(PushConstants)};
    const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .pushConstantRangeCount = 1,
                                            .pPushConstantRanges = &pushed};
    check(vkCreatePipelineLayout(device_, &layout, nullptr, &layout_), doing);
  }
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler() {
    vkDestroyPipelineLayout(device_, layout_, nullptr);
    vkDestroyDevice(device_, nullptr);
  }

  std::map<std::string, std::uint64_t> statisticsOf(std::span<const std::uint32_t> words) const {
    const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = words.size_bytes(),
                                        .pCode = words.data()};
    VkShaderModule shader = VK_NULL_HANDLE;
    check(vkCreateShaderModule(device_, &code, nullptr, &shader), doing);
    const VkSpecializationMapEntry onlyConstant{0, 0, sizeof(widestWorkgroup)};
    const VkSpecializationInfo ofWide{1, &onlyConstant, sizeof(widestWorkgroup), &widestWorkgroup};
    const VkComputePipelineCreateInfo description{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = shader,
                  .pName = "main",
                  .pSpecializationInfo = &ofWide},
        .layout = layout_};
    VkPipelineExecutableInfoKHR which{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR};
    check(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &description, nullptr, &which.pipeline),
          doing);

    std::vector<VkPipelineExecutableStatisticKHR> all(64,
                                                      {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
    std::uint32_t count = all.size();
    check(vkGetPipelineExecutableStatisticsKHR(device_, &which, &count, all.data()), doing);
    std::map<std::string, std::uint64_t> byName;
    for (const auto& statistic : std::span(all).first(count)) byName[statistic.name] = statistic.value.u64;
    vkDestroyPipeline(device_, which.pipeline, nullptr);
    vkDestroyShaderModule(device_, shader, nullptr);
    return byName;
  }

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
};

int report(std::span<char*> files) {
  const Instance instance;
  const std::vector<Adapter> adapters = instance.adapters();
  if (adapters.empty()) {
    fmt::print("The driver is not installed.\n");
    return skippedStatus;
  }
  const Compiler compiler(adapters[0]);
  constexpr std::array columns{"VGPRs", "Spilled VGPRs", "Spilled SGPRs", "Scratch size", "LDS size"};
  fmt::print("{}\n{:32}", adapters[0].info.details, "");
  for (const char* column : columns) fmt::print("{:>15}", column);
  int spilling = 0;
  for (const std::filesystem::path file : files) {
    const auto statistics = compiler.statisticsOf(wordsIn(file));
    fmt::print("\n{:32}", file.stem().string());
    for (const char* column : columns) fmt::print("{:15}", statistics.at(column));
    spilling += statistics.at("Spilled VGPRs") > 0 ? 1 : 0;
  }
  fmt::print("\n{} of {} kernels spill vector registers.\n", spilling, files.size());
  return spilling > 0 ? 1 : 0;
}

}  // namespace
}  // namespace meniscus::vulkan

int main(int argc, char** argv) try {
  return meniscus::vulkan::report(std::span(argv, argc).subspan(1));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
