#include "view/offline_renderer.h"

#include "post/open_image_denoise.h"
#include "render/camera/aiming.h"

namespace meniscus {
namespace {

/// The denoiser shares indirect light among neighbours, so only one sample in this many gathers any.
constexpr uint samplesPerGathering = 4;

/// A Fibonacci lattice. It is the same in every pixel, so edges come out smooth and not grainy.
vec2 placeInLattice(uint sample, uint samples) {
  return {(sample + 0.5) / samples, fract(0.5 + sample * 0.6180339887498949)};
}

/// The integrator's sequences are stratified over any first part of them, so the passes that gather get the
/// first numbers.
uint passNumber(uint sample, uint samples) {
  const uint gathering = sample / samplesPerGathering;
  const uint gatherings = (samples + samplesPerGathering - 1) / samplesPerGathering;
  return sample % samplesPerGathering == 0 ? gathering : gatherings + sample - gathering - 1;
}

/// The filter narrows as samples rise, and from 4,096 on there is none.
int widestSpacing(const Render& settings) {
  const bool isFiltered = settings.denoiser == Denoiser::filter && settings.samples < 4096;
  return isFiltered ? int(90 / std::cbrt(settings.samples)) : 0;
}

/// Some of the samples, spread evenly. With fewer than four of them a pixel, edges would show steps.
bool writesGBufferAt(const Render& settings, uint sample) {
  constexpr uint fewestGBuffers = 4;
  constexpr uint mostGBuffers = 16;
  const uint count = min(settings.samples / 4u, mostGBuffers);
  return widestSpacing(settings) > 0 && count >= fewestGBuffers && sample * count % settings.samples < count;
}

}  // namespace

OfflineRenderer::OfflineRenderer(Device& device, ivec2 size)
    : device_(&device),
      film_(device.allocate<FilmPixel>(pixelsIn(size))),
      gbuffer_(device.allocate<GBufferTexel>(pixelsIn(size))),
      filter_(device, size) {}

void OfflineRenderer::render(Integrator& integrator, const Lens& lens, uint samples) {
  render(integrator, {.samples = int(samples)}, 1, [&](float /*share*/) { return lens; });
}

void OfflineRenderer::render(Integrator& integrator, const Render& settings, uint instants,
                             const ShutterInstant& moveTo) {
  const uint samples = settings.samples;
  instants = min(instants, samples);
  integrator.forgetPaths();
  filter_.forgetGBuffer();
  device_->clear(film_);

  Lens lens{};
  for (uint instant = 0; instant < instants; ++instant) {
    const uint first = samples * instant / instants;
    const uint end = samples * (instant + 1) / instants;
    lens = moveTo(0.5f * float(first + end) / float(samples));
    integrator.traceCaustics(lens, samples, instants);
    for (uint sample = first; sample < end; ++sample) {
      // The lattice runs from left to right, which would lengthen or shorten a blur.
      takeSample(integrator, lens, settings, sample,
                 instants > 1 ? placeInSequence(sample) : placeInLattice(sample, samples));
    }
  }

  const Stage stage(*device_, "filter");
  filter_.resolve(film_, samples, usualPixelSide(lens, integrator.sceneView().backdrop.stage),
                  widestSpacing(settings));
  if (settings.denoiser == Denoiser::oidn) openImageDenoise(*device_, film_, samples, lens.size, radiance());
}

void OfflineRenderer::takeSample(Integrator& integrator, const Lens& lens, const Render& settings,
                                 uint sample, vec2 place) {
  const bool showsCaustics = settings.view == Shading::caustics;
  const bool gathers = settings.denoiser != Denoiser::filter || sample % samplesPerGathering == 0;
  const bool writes = writesGBufferAt(settings, sample);
  integrator.render({lens, place, passNumber(sample, settings.samples), gathers, settings.restir,
                     showsCaustics, writes ? std::optional(gbufferWriterFor(gbuffer_)) : std::nullopt},
                    film_);
  if (!writes) return;
  const Stage stage(*device_, "filter");
  filter_.addGBuffer(gbuffer_);
}

}  // namespace meniscus
