#include "render/renderer.h"

#include <cstring>

#include "render/camera_kernels.h"
#include "render/film_kernels.h"

namespace meniscus {
namespace {

/// The filter lends each pixel the ambient light of its neighbours, so few samples need gather any.
constexpr uint samplesPerGathering = 4;

/// At the distance of the refractors' middle, and as if from outside them.
float pixelSide(const Shot& shot) {
  const vec3 middle = 0.5f * (shot.refractors.low + shot.refractors.high);
  return length(shot.lens.right) *
         max(length(middle - shot.lens.position), length(middle - shot.refractors.low));
}

/// A Fibonacci lattice. It is the same in every pixel, so edges come out smooth and not grainy.
vec2 placeInPixel(uint sample, uint samples) {
  return {(sample + 0.5) / samples, fract(0.5 + sample * 0.6180339887498949)};
}

/// The filter narrows as samples rise, and from 4,096 on there is none.
int widestSpacing(uint samples) { return samples < 4096 ? 16 / int(std::cbrt(samples)) : 0; }

}  // namespace

Renderer::Renderer(Device& device, ivec2 size)
    : device_(&device),
      size_(size),
      caustics_(device),
      exposures_(device.allocate<Exposure>(std::size_t(size.x) * size.y)),
      guides_(device.allocate<vec4>(exposures_.size())),
      ambient_(device.allocate<vec4>(exposures_.size())),
      smoothed_(device.allocate<vec4>(exposures_.size())),
      radiance_(device.allocate<vec3>(exposures_.size())),
      pixels_(device.allocate<uint>(exposures_.size())) {}

void Renderer::expose(const Shot& shot) {
  CausticMap caustics;
  {
    const Stage stage(*device_, "photons");
    caustics = caustics_.trace(shot.scenery, shot.light, shot.refractors, 2 * pixelSide(shot));
  }
  {
    const Stage stage(*device_, "camera");
    device_->clear(exposures_);
    for (uint sample = 0; sample < shot.samples; ++sample) {
      device_->run(
          TraceCameraPathsArgs{shot.scenery, caustics, shot.whitewater, exposures_, shot.light, shot.lens,
                               placeInPixel(sample, shot.samples), sample, sample % samplesPerGathering == 0},
          exposures_.size());
    }
  }
  combine(shot);
}

void Renderer::combine(const Shot& shot) {
  // A step of this many pixels in height parts two surfaces as much as 60° between their normals.
  constexpr float partingHeight = 40;
  const Stage stage(*device_, "filter");
  const uint pixels = exposures_.size();
  device_->run(SeparateAmbientArgs{exposures_, ambient_, guides_, 1 / (partingHeight * pixelSide(shot))},
               pixels);
  for (int spacing = 1; spacing <= widestSpacing(shot.samples); spacing *= 2) {
    device_->run(SmoothAmbientArgs{ambient_, smoothed_, guides_, size_, spacing}, pixels);
    std::swap(ambient_, smoothed_);
  }
  device_->run(CombineLightArgs{exposures_, ambient_, radiance_, 1 / float(shot.samples)}, pixels);
}

Image Renderer::develop() {
  const Stage stage(*device_, "develop");
  device_->run(DevelopFilmArgs{radiance_, pixels_}, radiance_.size());
  const std::vector<uint> pixels = device_->download(pixels_);
  Image image{size_.x, size_.y, std::vector<std::uint8_t>(pixels.size() * 4)};
  std::memcpy(image.rgba.data(), pixels.data(), image.rgba.size());
  return image;
}

}  // namespace meniscus
