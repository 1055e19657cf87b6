#include "view/realtime_renderer.h"

#include "render/camera/aiming.h"

namespace meniscus {
namespace {

constexpr uint usualHistory = 16;  ///< Frames.
constexpr uint longestHistory = 1024;
constexpr int widestSpacing = 13;

}  // namespace

RealtimeRenderer::Traced::Traced(Device& device, ivec2 tracedSize)
    : size(tracedSize),
      film(device.allocate<FilmPixel>(pixelsIn(size))),
      gbuffer(device.allocate<GBufferTexel>(pixelsIn(size))),
      history(device, size),
      filter(device, size) {}

RealtimeRenderer::RealtimeRenderer(Device& device, ivec2 size) : device_(&device), upscaler_(device, size) {}

void RealtimeRenderer::render(Integrator& integrator, const Render& settings, const Lens& lens,
                              const Interval& interval, const std::optional<Velocities>& velocities) {
  const bool isResized = !traced_ || traced_->size != lens.size;
  if (isResized) traced_.emplace(*device_, lens.size);
  if (isResized || isCut_) integrator.forgetPaths();
  const bool isStill = !isCut_ && interval.seconds == 0 && interval.isCameraMoving == 0;
  stillFrames_ = isStill ? stillFrames_ + 1 : 0;

  const vec2 place = placeInSequence(frame_);
  const bool showsCaustics = settings.view == Shading::caustics;
  integrator.accumulateCaustics(settings.photons);
  device_->clear(traced_->film);
  integrator.render({lens, place, frame_, true, settings.restir, showsCaustics,
                     gbufferWriterFor(traced_->gbuffer, velocities)},
                    traced_->film);
  denoise(settings, lens, interval, integrator.sceneView().backdrop.stage);

  const Stage stage(*device_, "upscale");
  upscaler_.add({traced_->filter.radiance(), traced_->history.motions(), lens.size, place}, historyFrames(),
                stillFrames_ > usualHistory / 2);
  ++frame_;
  isCut_ = false;
}

void RealtimeRenderer::denoise(const Render& settings, const Lens& lens, const Interval& interval,
                               const Bounds& subject) {
  const Stage stage(*device_, "filter");
  const bool isOn = settings.denoiser != Denoiser::none;
  traced_->history.reproject(traced_->film, traced_->gbuffer, lens, interval, isOn ? historyFrames() : 0);
  traced_->filter.forgetGBuffer();
  traced_->filter.addGBuffer(traced_->gbuffer);
  traced_->filter.resolve(traced_->film, 1, usualPixelSide(lens, subject), isOn ? widestSpacing : 0);
}

/// A pause lengthens the history by only half its frames, so that those from before it fade.
float RealtimeRenderer::historyFrames() const {
  return isCut_ ? 0 : float(min(usualHistory + stillFrames_ / 2, longestHistory));
}

void RealtimeRenderer::interpolate(float share) {
  const Stage stage(*device_, "interpolate");
  upscaler_.interpolate(share);
}

}  // namespace meniscus
