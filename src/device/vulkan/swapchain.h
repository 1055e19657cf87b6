#pragma once

#include <functional>

#include "device/device.h"

namespace meniscus {

/// A window's images, which are filled from an array that kernels can write.
class Swapchain {
 public:
  virtual ~Swapchain() = default;

  /// On the window's GPU. It must not outlive this.
  virtual std::unique_ptr<Device> openDevice() = 0;
  /// Whether kernels of one of those devices may read the arrays of `device`.
  virtual bool reaches(const Device& device) const = 0;

  struct Canvas {
    Uints pixels;  ///< 8-bit sRGB; the top row comes first.
    ivec2 size;
    bool hasBlueFirst;
  };
  /// Shows what `paint` leaves on the canvas; its work must be done when it returns. The canvas has the size
  /// `wanted` unless the window system says otherwise. While the window has no area, nothing is painted.
  virtual void present(ivec2 wanted, const std::function<void(const Canvas&)>& paint) = 0;
};

/// `makeSurface` takes a VkInstance and gives a VkSurfaceKHR. Throws DeviceError.
std::unique_ptr<Swapchain> openSwapchain(const DeviceOptions& options,
                                         const std::vector<std::string>& instanceExtensions,
                                         const std::function<std::uint64_t(void*)>& makeSurface);

}  // namespace meniscus
