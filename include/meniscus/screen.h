// Shows pictures in a window through Vulkan, with no copy through the host.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "meniscus/api.h"
#include "meniscus/view.h"

namespace meniscus {

/// A window of any toolkit, as its Vulkan support describes it.
struct VulkanWindow {
  std::vector<std::string> instanceExtensions;
  /// Takes a VkInstance and gives a VkSurfaceKHR, which the screen then owns.
  std::function<std::uint64_t(void* instance)> makeSurface;
};

/// Worlds that are made with the same options while a screen lives run on its GPU. The pictures of any other
/// world go through the host. One thread may keep pictures while another shows them.
class MENISCUS_API Screen {
 public:
  static constexpr std::size_t slots = 4;

  /// The window must outlive this. Throws DeviceError if `options` choose no Vulkan device, or one that
  /// cannot draw in this window.
  Screen(const VulkanWindow& window, const DeviceOptions& options);
  ~Screen();

  /// Copies a picture into a slot, so that the view may go on to its next. All slots start black.
  void keep(std::size_t slot, const View& view);
  void keep(std::size_t slot, const Image& picture);

  /// Shows a slot, stretched to the size of `layer` and under it. The layer's colours are premultiplied by
  /// their alpha, and it should have the window's size.
  void show(std::size_t slot, const Image& layer);
  /// What `show` would show.
  Image capture(std::size_t slot, const Image& layer);

  /// Pictures of views that `keep` had to take through the host.
  std::uint64_t hostCopies() const;

 private:
  struct MENISCUS_INTERNAL State;
  std::unique_ptr<State> state_;
};

}  // namespace meniscus
