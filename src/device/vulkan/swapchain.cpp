// Kernels paint an array, and a copy takes it to the window. So there is no graphics pipeline, and no
// descriptor set.
#include "device/vulkan/swapchain.h"

#include "device/vulkan/gpu.h"

namespace meniscus {
namespace vulkan {
namespace {

constexpr std::string_view doing = "drawing in the window";

/// volk knows only the functions of the process's first instance, which may have served no window.
void loadWindowFunctions(VkInstance instance) {
#define LOAD(name) name = reinterpret_cast<PFN_##name>(vkGetInstanceProcAddr(instance, #name))
  LOAD(vkDestroySurfaceKHR);
  LOAD(vkGetPhysicalDeviceSurfaceSupportKHR);
  LOAD(vkGetPhysicalDeviceSurfaceCapabilitiesKHR);
  LOAD(vkGetPhysicalDeviceSurfaceFormatsKHR);
  LOAD(vkGetPhysicalDeviceSurfacePresentModesKHR);
  LOAD(vkCreateSwapchainKHR);
  LOAD(vkDestroySwapchainKHR);
  LOAD(vkGetSwapchainImagesKHR);
  LOAD(vkAcquireNextImageKHR);
  LOAD(vkQueuePresentKHR);
#undef LOAD
}

bool hasBlueFirst(VkFormat format) {
  return format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB;
}

bool holdsSrgbBytes(const VkSurfaceFormatKHR& offer) {
  return offer.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
         (hasBlueFirst(offer.format) || offer.format == VK_FORMAT_R8G8B8A8_UNORM ||
          offer.format == VK_FORMAT_R8G8B8A8_SRGB);
}

void changeLayout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
  const bool isFilled = from == VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  constexpr VkAccessFlags filling = VK_ACCESS_TRANSFER_WRITE_BIT;
  const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = isFilled ? filling : 0,
                                    .dstAccessMask = isFilled ? 0 : filling,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &change);
}

class VulkanSwapchain final : public Swapchain {
 public:
  VulkanSwapchain(std::shared_ptr<Gpu> gpu, const std::function<std::uint64_t(void*)>& makeSurface)
      : gpu_(std::move(gpu)),
        pool_(gpu_->create(vkCreateCommandPool, vkDestroyCommandPool,
                           {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                            .queueFamilyIndex = gpu_->adapter().firstQueue.number},
                           doing)),
        copied_(gpu_->create(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, doing)),
        acquired_(makeSemaphore()) {
    VkInstance instance = gpu_->instance().handle();
    loadWindowFunctions(instance);
    surface_ = {std::bit_cast<VkSurfaceKHR>(makeSurface(instance)),
                [instance](VkSurfaceKHR surface) { vkDestroySurfaceKHR(instance, surface, nullptr); }};
    chooseFormatAndMode();
    const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                          pool_.get(), VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    check(vkAllocateCommandBuffers(gpu_->device(), &one, &commands_), doing);
  }
  ~VulkanSwapchain() override { gpu_->waitUntilIdle(); }

  std::unique_ptr<Device> openDevice() override { return deviceOn(gpu_); }
  bool reaches(const Device& device) const override { return gpuOf(device) == gpu_.get(); }

  void present(ivec2 wanted, const std::function<void(const Canvas&)>& paint) override {
    if ((isStale_ || wanted != wanted_) && !rebuild(wanted)) return;
    paint({{std::bit_cast<uint*>(canvas_.address)},
           {extent_.width, extent_.height},
           hasBlueFirst(format_.format)});

    std::uint32_t image = 0;
    if (!isUsable(vkAcquireNextImageKHR(gpu_->device(), chain_.get(), UINT64_MAX, acquired_.get(),
                                        VK_NULL_HANDLE, &image)))
      return;
    copyCanvasTo(image);
    VkSemaphore filled = filled_[image].get();
    VkSwapchainKHR chain = chain_.get();
    const VkPresentInfoKHR showing{
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &filled, 1, &chain, &image};
    isUsable(
        gpu_->withQueue(Queue::first, [&](VkQueue queue) { return vkQueuePresentKHR(queue, &showing); }));
    gpu_->instance().throwIfMisused();
  }

 private:
  VkPhysicalDevice adapter() const { return gpu_->adapter().handle; }

  Owned<VkSemaphore> makeSemaphore() const {
    return gpu_->create(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                        doing);
  }

  VkSurfaceCapabilitiesKHR abilities() const {
    VkSurfaceCapabilitiesKHR abilities{};
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(adapter(), surface_.get(), &abilities), doing);
    return abilities;
  }

  void chooseFormatAndMode() {
    const DeviceError refusal(gpu_->adapter().info.name + " cannot draw in this window");
    VkBool32 canPresent = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(adapter(), gpu_->adapter().firstQueue.number, surface_.get(),
                                         &canPresent);
    if (canPresent == VK_FALSE || (abilities().supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT) == 0)
      throw DeviceError(refusal);
    const auto formats =
        listOf<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, adapter(), surface_.get());
    const auto format = std::ranges::find_if(formats, holdsSrgbBytes);
    if (format == formats.end()) throw DeviceError(refusal);
    format_ = *format;

    // Waiting for the display's turn could hold the queue, which the worlds need too.
    const auto modes =
        listOf<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, adapter(), surface_.get());
    if (std::ranges::count(modes, VK_PRESENT_MODE_MAILBOX_KHR) > 0) mode_ = VK_PRESENT_MODE_MAILBOX_KHR;
  }

  bool isUsable(VkResult result) {
    if (result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR) isStale_ = true;
    if (result != VK_ERROR_OUT_OF_DATE_KHR) check(result, doing);
    return result != VK_ERROR_OUT_OF_DATE_KHR;
  }

  bool rebuild(ivec2 wanted) {
    gpu_->waitUntilIdle();
    const VkSurfaceCapabilitiesKHR can = abilities();
    extent_ = can.currentExtent;
    if (extent_.width == UINT32_MAX) {
      extent_ = {clamp(uint(wanted.x), can.minImageExtent.width, can.maxImageExtent.width),
                 clamp(uint(wanted.y), can.minImageExtent.height, can.maxImageExtent.height)};
    }
    isStale_ = true;
    if (extent_.width == 0 || extent_.height == 0) return false;

    chain_ = gpu_->create(
        vkCreateSwapchainKHR, vkDestroySwapchainKHR,
        {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
         .surface = surface_.get(),
         .minImageCount = can.minImageCount + (can.minImageCount == can.maxImageCount ? 0 : 1),
         .imageFormat = format_.format,
         .imageColorSpace = format_.colorSpace,
         .imageExtent = extent_,
         .imageArrayLayers = 1,
         .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
         .preTransform = can.currentTransform,
         .compositeAlpha = VkCompositeAlphaFlagBitsKHR(1u << std::countr_zero(can.supportedCompositeAlpha)),
         .presentMode = mode_,
         .clipped = VK_TRUE,
         .oldSwapchain = chain_.get()},
        doing);
    images_ = listOf<VkImage>(vkGetSwapchainImagesKHR, gpu_->device(), chain_.get());
    while (filled_.size() < images_.size()) filled_.push_back(makeSemaphore());
    canvas_ = gpu_->createBuffer(sizeof(uint) * extent_.width * extent_.height, MemoryUse::kernels);
    wanted_ = wanted;
    isStale_ = false;
    return true;
  }

  /// Waits, so that the canvas and the commands are free again.
  void copyCanvasTo(std::uint32_t image) {
    check(vkResetCommandPool(gpu_->device(), pool_.get(), 0), doing);
    const VkCommandBufferBeginInfo start{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands_, &start), doing);
    constexpr VkImageLayout filling = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    changeLayout(commands_, images_[image], VK_IMAGE_LAYOUT_UNDEFINED, filling);
    const VkBufferImageCopy whole{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = {extent_.width, extent_.height, 1}};
    vkCmdCopyBufferToImage(commands_, canvas_.handle.get(), images_[image], filling, 1, &whole);
    changeLayout(commands_, images_[image], filling, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    check(vkEndCommandBuffer(commands_), doing);

    VkSemaphore acquired = acquired_.get();
    VkSemaphore filled = filled_[image].get();
    VkFence copied = copied_.get();
    const VkPipelineStageFlags waiting = VK_PIPELINE_STAGE_TRANSFER_BIT;
    check(gpu_->submit(
              Queue::first,
              {VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, &acquired, &waiting, 1, &commands_, 1, &filled},
              copied),
          doing);
    check(vkWaitForFences(gpu_->device(), 1, &copied, VK_TRUE, UINT64_MAX), doing);
    check(vkResetFences(gpu_->device(), 1, &copied), doing);
  }

  std::shared_ptr<Gpu> gpu_;
  Owned<VkCommandPool> pool_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  Owned<VkFence> copied_;
  Owned<VkSemaphore> acquired_;
  std::vector<Owned<VkSemaphore>> filled_;  ///< One for each image.

  Owned<VkSurfaceKHR> surface_;
  VkSurfaceFormatKHR format_{};
  VkPresentModeKHR mode_ = VK_PRESENT_MODE_FIFO_KHR;
  Owned<VkSwapchainKHR> chain_;
  std::vector<VkImage> images_;
  GpuBuffer canvas_;
  ivec2 wanted_{0};
  VkExtent2D extent_{};
  bool isStale_ = true;
};

}  // namespace
}  // namespace vulkan

std::unique_ptr<Swapchain> openSwapchain(const DeviceOptions& options,
                                         const std::vector<std::string>& instanceExtensions,
                                         const std::function<std::uint64_t(void*)>& makeSurface) {
  if (options.kind == DeviceKind::cpu) throw DeviceError("a screen needs a Vulkan device, not the CPU");
  std::shared_ptr<vulkan::Gpu> gpu = vulkan::openGpu(
      options.kind == DeviceKind::vulkan ? SoftwareDrivers::allowed : SoftwareDrivers::refused,
      tracingOf(options), cardOf(options), instanceExtensions);
  if (!gpu || instanceExtensions.empty()) throw DeviceError("no Vulkan device can draw in this window");
  return std::make_unique<vulkan::VulkanSwapchain>(std::move(gpu), makeSurface);
}

}  // namespace meniscus
