#include "view/realtime_renderer.h"

#include "render/camera/aiming.h"

namespace meniscus {
namespace {

constexpr uint usualHistory = 16;  ///< Frames.
constexpr uint longestHistory = 1024;
constexpr int widestSpacing = 13;

}  // namespace

LiveRenderer::Traced::Traced(Device& device, ivec2 tracedSize)
    : size(tracedSize),
      exposures(device.allocate<Exposure>(pixelsIn(size))),
      guides(device.allocate<Guide>(pixelsIn(size))),
      history(device, size),
      filter(device, size) {}

LiveRenderer::LiveRenderer(Device& device, ivec2 size) : device_(&device), upscaler_(device, size) {}

void LiveRenderer::expose(Tracer& tracer, const Render& settings, const Lens& lens, const Interval& interval,
                          const std::optional<Velocities>& velocities) {
  const bool isResized = !traced_ || traced_->size != lens.size;
  if (isResized) traced_.emplace(*device_, lens.size);
  if (isResized || isCut_) tracer.forgetPaths();
  const bool isStill = !isCut_ && interval.seconds == 0 && interval.isCameraMoving == 0;
  stillFrames_ = isStill ? stillFrames_ + 1 : 0;

  const vec2 place = placeInSequence(frame_);
  const bool showsCaustics = settings.view == Shading::caustics;
  tracer.lightOnward(settings.photons);
  device_->clear(traced_->exposures);
  tracer.expose(
      {lens, place, frame_, true, settings.restir, showsCaustics, guidingFor(traced_->guides, velocities)},
      traced_->exposures);
  denoise(settings, lens, interval, tracer.scenery().extent);

  const Stage stage(*device_, "upscale");
  upscaler_.add({traced_->filter.radiance(), traced_->history.trails(), lens.size, place}, historyFrames(),
                stillFrames_ > usualHistory / 2);
  ++frame_;
  isCut_ = false;
}

void LiveRenderer::denoise(const Render& settings, const Lens& lens, const Interval& interval, vec3 extent) {
  const Stage stage(*device_, "filter");
  const bool isOn = settings.denoiser != Denoiser::none;
  traced_->history.recall(traced_->exposures, traced_->guides, lens, interval, isOn ? historyFrames() : 0);
  traced_->filter.forgetGuides();
  traced_->filter.addGuides(traced_->guides);
  traced_->filter.resolve(traced_->exposures, 1, usualPixelSide(lens, extent), isOn ? widestSpacing : 0);
}

/// A pause lengthens the history by only half its frames, so that those from before it fade.
float LiveRenderer::historyFrames() const {
  return isCut_ ? 0 : float(min(usualHistory + stillFrames_ / 2, longestHistory));
}

void LiveRenderer::interpolate(float share) {
  const Stage stage(*device_, "interpolate");
  upscaler_.interpolate(share);
}

}  // namespace meniscus
