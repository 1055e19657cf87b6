#include "render/renderer.h"

#include <cstring>

#include "render/camera_kernels.h"

namespace meniscus {
namespace {

/// Two pixels, at the distance of the refractors' middle.
float causticSpacing(const Shot& shot) {
  const vec3 middle = 0.5f * (shot.refractors.low + shot.refractors.high);
  return 2 * length(shot.lens.right) * length(middle - shot.lens.position);
}

}  // namespace

Renderer::Renderer(Device& device, ivec2 size)
    : device_(&device),
      size_(size),
      caustics_(device),
      film_(device.allocate<vec3>(std::size_t(size.x) * size.y)),
      pixels_(device.allocate<uint>(film_.size())) {}

void Renderer::expose(const Shot& shot) {
  CausticMap caustics;
  {
    const Stage stage(*device_, "photons");
    caustics = caustics_.trace(shot.scenery, shot.light, shot.refractors, causticSpacing(shot));
  }
  const Stage stage(*device_, "camera");
  device_->clear(film_);
  for (uint sample = 0; sample < shot.samples; ++sample) {
    device_->run(
        TraceCameraPathsArgs{shot.scenery, caustics, film_, shot.light, shot.lens, sample, shot.samples},
        film_.size());
  }
}

Image Renderer::develop() {
  const Stage stage(*device_, "develop");
  device_->run(DevelopFilmArgs{film_, pixels_}, film_.size());
  const std::vector<uint> pixels = device_->download(pixels_);
  Image image{size_.x, size_.y, std::vector<std::uint8_t>(pixels.size() * 4)};
  std::memcpy(image.rgba.data(), pixels.data(), image.rgba.size());
  return image;
}

}  // namespace meniscus
