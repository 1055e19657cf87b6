// The window, and the way by which pictures reach it.
#pragma once

#include <SDL.h>

#include <functional>
#include <memory>

#include "basics.h"
#include "meniscus/screen.h"

namespace meniscus::lab {

/// Pixels with red in the lowest byte or else blue, and alpha in the highest. Colours are premultiplied.
struct Canvas {
  std::uint32_t* pixels;
  ivec2 size;
  bool hasBlueFirst = false;
};
using Painter = std::function<void(const Canvas&)>;

/// `keep` may be called from another thread than the rest.
class Display {
 public:
  static constexpr std::size_t slots = Screen::slots;

  virtual ~Display() = default;

  virtual void keep(std::size_t slot, const View& view) = 0;
  virtual void keep(std::size_t slot, const Image& picture) = 0;
  /// Fills the window with a slot's picture, under what `paint` paints.
  virtual void show(std::size_t slot, const Painter& paint) = 0;
  virtual Image capture(std::size_t slot, const Painter& paint) = 0;
  /// Whether every picture of a view has stayed on its device.
  virtual bool isDirect() const = 0;

  ivec2 size() const;

 protected:
  Display(ivec2 size, Uint32 flags);
  SDL_Window* window() const { return window_.get(); }

 private:
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
};

/// SDL's video, while this lives. Throws Error where there is no display.
struct WindowSystem {
  WindowSystem();
  WindowSystem(const WindowSystem&) = delete;
  WindowSystem& operator=(const WindowSystem&) = delete;
  ~WindowSystem() { SDL_Quit(); }
};

/// Through Vulkan if `options` choose a device that can draw in a window; else through the host's memory.
std::unique_ptr<Display> openDisplay(ivec2 size, const DeviceOptions& options);

}  // namespace meniscus::lab
