#pragma once

#include <functional>

#include "meniscus/camera.h"
#include "post/atrous_denoiser.h"
#include "render/integrators/integrator.h"

namespace meniscus {

/// Moves the scene to a share, from 0 to 1, of the time that the shutter is open. Gives the lens then.
using ShutterInstant = std::function<Lens(float share)>;

/// Offline frames, none of which depends on another.
class OfflineRenderer {
 public:
  OfflineRenderer(Device& device, ivec2 size);

  void render(Integrator& integrator, const Lens& lens, uint samples);
  /// Shares the samples between at most `instants`, each with caustics of its own.
  void render(Integrator& integrator, const Render& settings, uint instants, const ShutterInstant& moveTo);

  /// The linear radiance of each pixel, after `render`.
  const Buffer<vec3>& radiance() const { return filter_.radiance(); }
  const Buffer<FilmPixel>& film() const { return film_; }
  /// These two are empty unless the last picture was `transparent`.
  const Buffer<float>& alpha() const { return alpha_; }
  const Buffer<vec3>& shadow() const { return shadow_; }

 private:
  void expose(Integrator& integrator, const Render& settings, uint instants, const ShutterInstant& moveTo,
              bool showsStageAlone);
  void sampleAdaptively(Integrator& integrator, Pass pass, const Render& settings);
  void takeSample(Integrator& integrator, Pass pass, const Render& settings, uint sample);

  Device* device_;
  Buffer<FilmPixel> film_;
  Buffer<GBufferTexel> gbuffer_;
  AtrousDenoiser filter_;
  Buffer<uint> lastSamples_;
  Buffer<vec4> shown_;
  Buffer<float> alpha_;
  Buffer<vec3> shadow_;
};

}  // namespace meniscus
