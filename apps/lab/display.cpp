#include "display.h"

#include <SDL_vulkan.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <mutex>

namespace meniscus::lab {
namespace {

using OwnedSurface = std::unique_ptr<SDL_Surface, void (*)(SDL_Surface*)>;

template <class Result>
Result checked(Result result) {
  if (!result) throw Error(fmt::format("cannot draw the window: {}", SDL_GetError()));
  return result;
}

Image blankImage(ivec2 size) { return {size.x, size.y, std::vector<std::uint8_t>(4uL * size.x * size.y)}; }

class HostDisplay final : public Display {
 public:
  explicit HostDisplay(ivec2 size) : Display(size, 0) {}

  void keep(std::size_t slot, const View& view) override { keep(slot, view.image()); }

  void keep(std::size_t slot, const Image& picture) override {
    OwnedSurface surface = makeSurface({picture.width, picture.height});
    SDL_ConvertPixels(picture.width, picture.height, SDL_PIXELFORMAT_RGBA32, picture.rgba.data(),
                      4 * picture.width, format, surface->pixels, surface->pitch);
    const std::scoped_lock lock(mutex_);
    pictures_.at(slot) = std::move(surface);
  }

  void show(std::size_t slot, const Painter& paint) override {
    compose(slot, paint);
    checked(SDL_BlitSurface(composed_.get(), nullptr, checked(SDL_GetWindowSurface(window())), nullptr) == 0);
    SDL_UpdateWindowSurface(window());  // It fails only after a resize, whose event brings another try.
  }

  Image capture(std::size_t slot, const Painter& paint) override {
    compose(slot, paint);
    Image image = blankImage({composed_->w, composed_->h});
    SDL_ConvertPixels(image.width, image.height, format, composed_->pixels, composed_->pitch,
                      SDL_PIXELFORMAT_RGBA32, image.rgba.data(), 4 * image.width);
    return image;
  }

  bool isDirect() const override { return false; }

 private:
  static constexpr Uint32 format = SDL_PIXELFORMAT_XRGB8888;  ///< Most windows' own.

  static OwnedSurface makeSurface(ivec2 size) {
    return {checked(SDL_CreateRGBSurfaceWithFormat(0, size.x, size.y, 32, format)), SDL_FreeSurface};
  }

  void compose(std::size_t slot, const Painter& paint) {
    if (size() != ivec2(composed_->w, composed_->h)) composed_ = makeSurface(size());
    std::unique_lock lock(mutex_);
    const std::shared_ptr<SDL_Surface> picture = pictures_.at(slot);
    lock.unlock();
    if (picture) {
      SDL_SoftStretchLinear(picture.get(), nullptr, composed_.get(), nullptr);
    } else {
      SDL_FillRect(composed_.get(), nullptr, 0);
    }
    paint({static_cast<std::uint32_t*>(composed_->pixels), size(), true});
  }

  std::mutex mutex_;
  std::array<std::shared_ptr<SDL_Surface>, slots> pictures_;
  OwnedSurface composed_ = makeSurface(size());
};

/// Only the panels are painted on the host.
class VulkanDisplay final : public Display {
 public:
  VulkanDisplay(ivec2 size, const DeviceOptions& options)
      : Display(size, SDL_WINDOW_VULKAN), screen_(describe(window()), options) {}

  void keep(std::size_t slot, const View& view) override { screen_.keep(slot, view); }
  void keep(std::size_t slot, const Image& picture) override { screen_.keep(slot, picture); }
  void show(std::size_t slot, const Painter& paint) override { screen_.show(slot, painted(paint)); }
  Image capture(std::size_t slot, const Painter& paint) override {
    return screen_.capture(slot, painted(paint));
  }
  bool isDirect() const override { return screen_.hostCopies() == 0; }

 private:
  static VulkanWindow describe(SDL_Window* window) {
    unsigned count = 0;
    checked(SDL_Vulkan_GetInstanceExtensions(window, &count, nullptr));
    std::vector<const char*> names(count);
    checked(SDL_Vulkan_GetInstanceExtensions(window, &count, names.data()));
    return {{names.begin(), names.end()}, [window](void* instance) {
              VkSurfaceKHR surface{};
              checked(SDL_Vulkan_CreateSurface(window, static_cast<VkInstance>(instance), &surface));
              return std::bit_cast<std::uint64_t>(surface);
            }};
  }

  const Image& painted(const Painter& paint) {
    if (size() != ivec2(layer_.width, layer_.height)) layer_ = blankImage(size());
    std::ranges::fill(layer_.rgba, 0);
    paint({reinterpret_cast<std::uint32_t*>(layer_.rgba.data()), size()});
    return layer_;
  }

  Screen screen_;
  Image layer_;
};

bool choosesVulkan(const DeviceOptions& options) {
  if (options.kind != DeviceKind::automatic) return options.kind == DeviceKind::vulkan;
  // The window goes to a GPU only if worlds do, which first check it.
  const Scene empty{.domain = {.size = {1, 1, 1}, .cell = 0.5}, .time = {.duration = 1}};
  return World(empty, options).device().kind == DeviceKind::vulkan;
}

}  // namespace

Display::Display(ivec2 size, Uint32 flags)
    : window_(checked(SDL_CreateWindow("Meniscus", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x,
                                       size.y, flags | SDL_WINDOW_RESIZABLE)),
              SDL_DestroyWindow) {
  SDL_SetWindowMinimumSize(window(), 64, 64);
  SDL_SetWindowMaximumSize(window(), 8192, 8192);
}

ivec2 Display::size() const {
  ivec2 size;
  SDL_GetWindowSize(window(), &size.x, &size.y);
  return size;
}

WindowSystem::WindowSystem() {
  // Left to itself, SDL would open a window that nobody sees.
  SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) {
    throw Error(fmt::format(
        "there is no display for the lab's window ({}); `meniscus run SCENE` makes pictures and a video "
        "without one, and `meniscus map GRAPH` draws a graph",
        SDL_GetError()));
  }
  // X11 takes pixels as they are. Through OpenGL, with no GPU, they would cost as much as a traced frame.
  if (std::string_view(SDL_GetCurrentVideoDriver()) == "x11")
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
}

std::unique_ptr<Display> openDisplay(ivec2 size, const DeviceOptions& options) {
  try {
    if (choosesVulkan(options)) return std::make_unique<VulkanDisplay>(size, options);
  } catch (const Error& error) {
    // As over a remote display. The GPU can still compute.
    fmt::print(stderr, "warning: {}; pictures go through the host\n", error.what());
  }
  return std::make_unique<HostDisplay>(size);
}

}  // namespace meniscus::lab
