#include "meniscus/screen.h"

#include <fmt/core.h>

#include <mutex>

#include "device/vulkan/swapchain.h"
#include "view/frame_pipeline.h"
#include "view/screen_kernels.h"

namespace meniscus {
namespace {

/// An image on the screen's device.
class Sheet {
 public:
  void resize(Device& device, ivec2 size) {
    if (pixels_.size() != pixelsIn(size)) pixels_ = device.allocate<uint>(pixelsIn(size));
    size_ = size;
  }

  void take(Device& device, const Image& image) {
    if (image.width < 1 || image.height < 1 ||
        image.rgba.size() != sizeof(uint) * image.width * image.height) {
      throw InputError(fmt::format("an image of {} x {} cannot have {} bytes", image.width, image.height,
                                   image.rgba.size()));
    }
    resize(device, {image.width, image.height});
    device.upload(Span<std::uint8_t>{reinterpret_cast<std::uint8_t*>(pixels().at)}, image.rgba);
  }

  Uints pixels() const { return pixels_; }
  ivec2 size() const { return size_; }

 private:
  Buffer<uint> pixels_;
  ivec2 size_{0};
};

}  // namespace

struct Screen::State {
  explicit State(std::unique_ptr<Swapchain> chain) : swapchain(std::move(chain)) {
    for (Sheet& picture : pictures) picture.resize(*device, ivec2(1));
  }

  Sheet& pictureIn(std::size_t slot) {
    if (slot >= slots) throw InputError(fmt::format("a screen has no slot {}", slot));
    return pictures[slot];
  }

  void compose(std::size_t slot, const Swapchain::Canvas& canvas) {
    const Sheet& picture = pictureIn(slot);
    device->run(ComposeWindowArgs{.picture = picture.pixels(),
                                  .layer = layer.pixels(),
                                  .window = canvas.pixels,
                                  .pictureSize = picture.size(),
                                  .layerSize = layer.size(),
                                  .size = canvas.size,
                                  .hasBlueFirst = canvas.hasBlueFirst},
                pixelsIn(canvas.size));
    device->finish();
  }

  std::unique_ptr<Swapchain> swapchain;
  std::mutex mutex;  ///< Guards the device and its sheets.
  std::unique_ptr<Device> device = swapchain->openDevice();
  std::array<Sheet, slots> pictures;
  Sheet layer;
  std::atomic<std::uint64_t> hostCopies = 0;
};

Screen::Screen(const VulkanWindow& window, const DeviceOptions& options)
    : state_(std::make_unique<State>(openSwapchain(options, window.instanceExtensions, window.makeSurface))) {
}

Screen::~Screen() = default;

void Screen::keep(std::size_t slot, const View& view) {
  const DevicePicture picture = pipelineOf(view).picture();
  if (!state_->swapchain->reaches(*picture.device)) {
    ++state_->hostCopies;
    return keep(slot, view.image());
  }
  picture.device->finish();  // The picture may only have been begun.
  const std::scoped_lock lock(state_->mutex);
  Sheet& sheet = state_->pictureIn(slot);
  sheet.resize(*state_->device, picture.size);
  state_->device->run(KeepPictureArgs{.source = picture.pixels, .target = sheet.pixels()},
                      pixelsIn(picture.size));
  state_->device->finish();
}

void Screen::keep(std::size_t slot, const Image& picture) {
  const std::scoped_lock lock(state_->mutex);
  state_->pictureIn(slot).take(*state_->device, picture);
  state_->device->finish();
}

void Screen::show(std::size_t slot, const Image& layer) {
  state_->swapchain->present({layer.width, layer.height}, [&](const Swapchain::Canvas& canvas) {
    const std::scoped_lock lock(state_->mutex);
    state_->layer.take(*state_->device, layer);
    state_->compose(slot, canvas);
  });
}

Image Screen::capture(std::size_t slot, const Image& layer) {
  const std::scoped_lock lock(state_->mutex);
  state_->layer.take(*state_->device, layer);
  Sheet window;
  window.resize(*state_->device, state_->layer.size());
  state_->compose(slot, {window.pixels(), window.size(), false});
  return imageOf({state_->device.get(), window.pixels(), window.size()});
}

std::uint64_t Screen::hostCopies() const { return state_->hostCopies; }

}  // namespace meniscus
