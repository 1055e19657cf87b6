// A game's own renderer: one pass that draws mnVertex triangles into a picture, which is then copied to the
// host.
#pragma once

#include <meniscus/meniscus.h>

#include <array>
#include <span>

#include "host_device.h"

class Rasteriser {
 public:
  static constexpr VkExtent2D size{640, 360};

  explicit Rasteriser(HostDevice& host) : device_(host.device) {
    makeTarget(host, 0, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
               VK_IMAGE_ASPECT_COLOR_BIT);
    makeTarget(host, 1, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_IMAGE_ASPECT_DEPTH_BIT);
    makePass();
    makePipeline();
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = bytes,
                                  .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    check(vkCreateBuffer(device_, &info, nullptr, &copy_));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_, copy_, &needs);
    VkDeviceMemory memory =
        host.allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device_, copy_, memory, 0));
    check(vkMapMemory(device_, memory, 0, bytes, 0, &pixels_));
  }
  Rasteriser(const Rasteriser&) = delete;
  Rasteriser& operator=(const Rasteriser&) = delete;
  ~Rasteriser() {
    vkDestroyBuffer(device_, copy_, nullptr);
    vkDestroyPipeline(device_, pipeline_, nullptr);
    vkDestroyPipelineLayout(device_, layout_, nullptr);
    vkDestroyFramebuffer(device_, framebuffer_, nullptr);
    vkDestroyRenderPass(device_, pass_, nullptr);
    for (VkImageView view : views_) vkDestroyImageView(device_, view, nullptr);
    for (VkImage image : images_) vkDestroyImage(device_, image, nullptr);
  }

  void begin(VkCommandBuffer commands) const {
    const std::array clears{VkClearValue{.color = {{0.8f, 0.75f, 0.7f, 1}}},
                            VkClearValue{.depthStencil = {1, 0}}};
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pass_,
                                     .framebuffer = framebuffer_,
                                     .renderArea = {{}, size},
                                     .clearValueCount = 2,
                                     .pClearValues = clears.data()};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
  }

  void end(VkCommandBuffer commands) const {
    vkCmdEndRenderPass(commands);
    const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {size.width, size.height, 1}};
    vkCmdCopyImageToBuffer(commands, images_[0], VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, copy_, 1, &region);
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier,
                         0, nullptr, 0, nullptr);
  }

  /// Four bytes each, once those commands are done.
  std::span<const char> pixels() const { return {static_cast<const char*>(pixels_), bytes}; }

 private:
  static constexpr std::size_t bytes = std::size_t{4} * size.width * size.height;
  static constexpr std::array formats{VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_D16_UNORM};

  void makeTarget(HostDevice& host, std::size_t number, VkImageUsageFlags usage, VkImageAspectFlags aspect) {
    const VkImageCreateInfo image{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                  .imageType = VK_IMAGE_TYPE_2D,
                                  .format = formats[number],
                                  .extent = {size.width, size.height, 1},
                                  .mipLevels = 1,
                                  .arrayLayers = 1,
                                  .samples = VK_SAMPLE_COUNT_1_BIT,
                                  .usage = usage};
    check(vkCreateImage(device_, &image, nullptr, &images_[number]));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device_, images_[number], &needs);
    check(vkBindImageMemory(device_, images_[number],
                            host.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = images_[number],
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = formats[number],
                                     .subresourceRange = {aspect, 0, 1, 0, 1}};
    check(vkCreateImageView(device_, &view, nullptr, &views_[number]));
  }

  void makePass() {
    const auto cleared = [](VkFormat format, VkImageLayout last) {
      return VkAttachmentDescription{.format = format,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .finalLayout = last};
    };
    const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference depth{1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const std::array attachments{cleared(formats[0], VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL),
                                 cleared(formats[1], depth.layout)};
    const VkSubpassDescription subpass{
        .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthStencilAttachment = &depth};
    const VkSubpassDependency toCopy{0,
                                     VK_SUBPASS_EXTERNAL,
                                     VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                     VK_PIPELINE_STAGE_TRANSFER_BIT,
                                     VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                     VK_ACCESS_TRANSFER_READ_BIT};
    const VkRenderPassCreateInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = 2,
                                      .pAttachments = attachments.data(),
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = 1,
                                      .pDependencies = &toCopy};
    check(vkCreateRenderPass(device_, &pass, nullptr, &pass_));
    const VkFramebufferCreateInfo framebuffer{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                              .renderPass = pass_,
                                              .attachmentCount = 2,
                                              .pAttachments = views_.data(),
                                              .width = size.width,
                                              .height = size.height,
                                              .layers = 1};
    check(vkCreateFramebuffer(device_, &framebuffer, nullptr, &framebuffer_));
  }

  VkPipelineShaderStageCreateInfo stageOf(VkShaderStageFlagBits stage,
                                          const std::vector<uint32_t>& code) const {
    const VkShaderModuleCreateInfo module{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = 4 * code.size(),
                                          .pCode = code.data()};
    VkPipelineShaderStageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"};
    check(vkCreateShaderModule(device_, &module, nullptr, &info.module));
    return info;
  }

  void makePipeline() {
    const std::vector<uint32_t> vertexCode{
#include "liquid.vert.inc"
    };
    const std::vector<uint32_t> fragmentCode{
#include "liquid.frag.inc"
    };
    const std::array stages{stageOf(VK_SHADER_STAGE_VERTEX_BIT, vertexCode),
                            stageOf(VK_SHADER_STAGE_FRAGMENT_BIT, fragmentCode)};
    const VkVertexInputBindingDescription binding{0, sizeof(mnVertex)};
    const std::array<VkVertexInputAttributeDescription, 3> attributes{
        {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(mnVertex, position)},
         {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(mnVertex, normal)},
         {2, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(mnVertex, velocity)}}};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        nullptr,
        0,
        1,
        &binding,
        3,
        attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport{0, 0, size.width, size.height, 0, 1};
    const VkRect2D scissor{{}, size};
    const VkPipelineViewportStateCreateInfo viewports{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = VK_CULL_MODE_BACK_BIT,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 15};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &opaque};
    const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    check(vkCreatePipelineLayout(device_, &layout, nullptr, &layout_));
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = 2,
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewports,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .layout = layout_,
                                            .renderPass = pass_};
    check(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_));
    for (const VkPipelineShaderStageCreateInfo& stage : stages)
      vkDestroyShaderModule(device_, stage.module, nullptr);
  }

  VkDevice device_;
  std::array<VkImage, 2> images_{};
  std::array<VkImageView, 2> views_{};
  VkRenderPass pass_{};
  VkFramebuffer framebuffer_{};
  VkPipelineLayout layout_{};
  VkPipeline pipeline_{};
  VkBuffer copy_{};
  void* pixels_ = nullptr;
};
