#pragma once

#include "meniscus/camera.h"
#include "post/atrous_denoiser.h"
#include "post/temporal.h"
#include "render/integrators/integrator.h"

namespace meniscus {

/// Real-time frames: one path through each traced pixel, and what earlier frames found.
class RealtimeRenderer {
 public:
  RealtimeRenderer(Device& device, ivec2 size);

  /// `lens` has the size to trace at, and `interval` runs from the last call. The velocities are needed
  /// only if time has passed.
  void render(Integrator& integrator, const Render& settings, const Lens& lens, const Interval& interval,
              const std::optional<Velocities>& velocities);
  /// The next frame starts anew, but for the caustics.
  void cut() { isCut_ = true; }
  void interpolate(float share);

  const Buffer<vec3>& radiance() const { return upscaler_.radiance(); }
  /// Of the last `render`, at the size that it traced.
  const Buffer<FilmPixel>& film() const { return traced_->film; }

 private:
  struct Traced {
    Traced(Device& device, ivec2 tracedSize);

    ivec2 size;
    Buffer<FilmPixel> film;
    Buffer<GBufferTexel> gbuffer;
    TemporalAccumulator history;
    AtrousDenoiser filter;
  };

  void denoise(const Render& settings, const Lens& lens, const Interval& interval, const Bounds& subject);
  float historyFrames() const;

  Device* device_;
  std::optional<Traced> traced_;
  TemporalUpscaler upscaler_;
  uint frame_ = 0;
  uint stillFrames_ = 0;
  bool isCut_ = true;
};

}  // namespace meniscus
