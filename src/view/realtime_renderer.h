#pragma once

#include "meniscus/camera.h"
#include "post/atrous_denoiser.h"
#include "post/temporal.h"
#include "render/integrators/integrator.h"

namespace meniscus {

/// Real-time frames: one path through each traced pixel, and what earlier frames found.
class LiveRenderer {
 public:
  LiveRenderer(Device& device, ivec2 size);

  /// `lens` has the size to trace at, and `interval` runs from the last call. The velocities are needed
  /// only if time has passed.
  void expose(Tracer& tracer, const Render& settings, const Lens& lens, const Interval& interval,
              const std::optional<Velocities>& velocities);
  /// The next frame starts anew, but for the caustics.
  void cut() { isCut_ = true; }
  void interpolate(float share);

  const Buffer<vec3>& radiance() const { return upscaler_.radiance(); }
  /// Of the last `expose`, at the size that it traced.
  const Buffer<Exposure>& exposures() const { return traced_->exposures; }

 private:
  struct Traced {
    Traced(Device& device, ivec2 tracedSize);

    ivec2 size;
    Buffer<Exposure> exposures;
    Buffer<Guide> guides;
    AmbientHistory history;
    AmbientFilter filter;
  };

  void denoise(const Render& settings, const Lens& lens, const Interval& interval, vec3 extent);
  float historyFrames() const;

  Device* device_;
  std::optional<Traced> traced_;
  Upscaler upscaler_;
  uint frame_ = 0;
  uint stillFrames_ = 0;
  bool isCut_ = true;
};

}  // namespace meniscus
