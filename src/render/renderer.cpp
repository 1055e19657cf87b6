#include "render/renderer.h"

#include <cstring>

#include "film/film_kernels.h"

namespace meniscus {
namespace {

/// The filter lends each pixel the ambient light of its neighbours, so few samples need gather any.
constexpr uint samplesPerGathering = 4;

/// At the distance of the domain's middle, and as if from outside it.
float pixelSide(const Lens& lens, vec3 extent) {
  return length(lens.right) * max(length(0.5f * extent - lens.position), length(0.5f * extent));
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
      exposures_(device.allocate<Exposure>(std::size_t(size.x) * size.y)),
      guides_(device.allocate<vec4>(exposures_.size())),
      ambient_(device.allocate<vec4>(exposures_.size())),
      smoothed_(device.allocate<vec4>(exposures_.size())),
      radiance_(device.allocate<vec3>(exposures_.size())),
      pixels_(device.allocate<uint>(exposures_.size())) {}

void Renderer::expose(Tracer& tracer, const Lens& lens, uint samples) {
  tracer.lightAfresh(lens, samples);
  device_->clear(exposures_);
  for (uint sample = 0; sample < samples; ++sample)
    tracer.expose({lens, placeInPixel(sample, samples), sample, sample % samplesPerGathering == 0},
                  exposures_);
  combine(pixelSide(lens, tracer.scenery().extent), samples);
}

void Renderer::combine(float pixelSide, uint samples) {
  // A step of this many pixels in height parts two surfaces as much as 60° between their normals.
  constexpr float partingHeight = 40;
  const Stage stage(*device_, "filter");
  const uint pixels = exposures_.size();
  device_->run(SeparateAmbientArgs{exposures_, ambient_, guides_, 1 / (partingHeight * pixelSide)}, pixels);
  for (int spacing = 1; spacing <= widestSpacing(samples); spacing *= 2) {
    device_->run(SmoothAmbientArgs{ambient_, smoothed_, guides_, size_, spacing}, pixels);
    std::swap(ambient_, smoothed_);
  }
  device_->run(CombineLightArgs{exposures_, ambient_, radiance_, 1 / float(samples)}, pixels);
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
