#include "view/offline_renderer.h"

#include <map>
#include "post/adaptive_kernels.h"
#include "post/open_image_denoise.h"
#include "post/shadow_catcher_kernels.h"
#include "post/soft_light_kernels.h"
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

/// Eight rooks, shifted anew for each eight samples. Each two lie opposite each other, so any even number of
/// them is centred.
vec2 placeInRooks(uint sample) {
  constexpr std::array<vec2, 4> rooks{{{5, 3}, {13, 5}, {1, 7}, {7, 15}}};
  const vec2 place = fract(rooks.at(sample % 8 / 2) / 16.0f + placeInSequence(sample / 8) + 0.5f);
  return sample % 2 == 0 ? place : 1.0f - place;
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
  instants = min(instants, uint(settings.samples));
  alpha_ = {};
  shadow_ = {};
  if (settings.transparent) {
    expose(integrator, settings, instants, moveTo, true);
    shadow_ = device_->store(device_->download(radiance()));
    alpha_ = device_->allocate<float>(film_.size());
  }
  expose(integrator, settings, instants, moveTo, false);
  if (!settings.transparent) return;
  device_->run(CatchShadowsArgs{.film = film_,
                                .radiance = radiance(),
                                .bare = shadow_,
                                .alpha = alpha_,
                                .perSample = 1 / float(settings.samples)},
               film_.size());
}

void OfflineRenderer::expose(Integrator& integrator, const Render& settings, uint instants,
                             const ShutterInstant& moveTo, bool showsStageAlone) {
  const uint samples = settings.samples;
  integrator.forgetPaths();
  filter_.forgetGBuffer();
  device_->clear(film_);

  Pass pass{.resamples = settings.restir,
            .showsCausticsAlone = settings.view == Shading::caustics,
            .showsStageAlone = showsStageAlone};
  for (uint instant = 0; instant < instants; ++instant) {
    const uint first = samples * instant / instants;
    const uint end = samples * (instant + 1) / instants;
    pass.lens = moveTo(0.5f * float(first + end) / float(samples));
    if (!showsStageAlone) integrator.traceCaustics(pass.lens, samples, instants);
    pass.keepsSoftLight =
        pass.keepsSoftLight || (widestSpacing(settings) > 0 && samples < 128 && integrator.hasSoftLamps());
    if (instants == 1 && samples % 8 == 0 && settings.denoiser == Denoiser::filter) {
      sampleAdaptively(integrator, pass, settings);
      continue;
    }
    for (uint sample = first; sample < end; ++sample) {
      // The lattice runs from left to right, which would lengthen or shorten a blur.
      pass.placeInPixel = instants > 1 ? placeInSequence(sample) : placeInLattice(sample, samples);
      pass.number = passNumber(sample, samples);
      pass.gathersIndirect = settings.denoiser != Denoiser::filter || sample % samplesPerGathering == 0;
      takeSample(integrator, pass, settings, sample);
    }
  }

  const Stage stage(*device_, "filter");
  if (pass.keepsSoftLight)
    device_->run(MergeSoftLightArgs{.film = film_, .size = pass.lens.size}, film_.size());
  filter_.resolve(film_, samples, usualPixelSide(pass.lens, integrator.sceneView().backdrop.stage),
                  widestSpacing(settings));
  if (settings.denoiser == Denoiser::oidn)
    openImageDenoise(*device_, film_, samples, pass.lens.size, radiance());
}

/// Every pixel takes a quarter of the samples, which are those that gather. The noisiest take twice as many
/// as asked.
void OfflineRenderer::sampleAdaptively(Integrator& integrator, Pass pass, const Render& settings) {
  const uint samples = settings.samples;
  const uint fewest = samples / samplesPerGathering;
  if (shown_.size() == 0) {
    shown_ = device_->allocate<vec4>(film_.size());
    lastSamples_ = device_->allocate<uint>(film_.size());
  }
  device_->clear(lastSamples_);
  pass.lastSamples = lastSamples_;
  pass.footprint = 1 / float(fewest);
  // By a quarter, a half and the whole of the samples. One in 255 is 0.004.
  const std::map<uint, float> tolerances{{fewest, 0.03f}, {2 * fewest, 0.016f}, {samples, 0.03f}};
  for (uint taken = 1; taken <= 2 * samples; ++taken) {
    pass.number = taken - 1;
    pass.placeInPixel = placeInRooks(pass.number);
    pass.gathersIndirect = taken <= fewest;
    takeSample(integrator, pass, settings, pass.number * samplesPerGathering);
    if (taken != fewest / 2 && !tolerances.contains(taken)) continue;

    const Stage stage(*device_, "filter");
    device_->run(MeasureChangeArgs{.film = film_,
                                   .lastSamples = lastSamples_,
                                   .shown = shown_,
                                   .perSample = 1 / float(taken),
                                   .gain = float(std::exp2(settings.exposure))},
                 film_.size());
    if (taken < fewest) continue;
    device_->run(RetirePixelsArgs{.film = film_,
                                  .shown = shown_,
                                  .lastSamples = lastSamples_,
                                  .size = pass.lens.size,
                                  .samples = taken,
                                  .tolerance = tolerances.at(taken) * 8 / float(samples),
                                  .keepsOutlines = taken == fewest},
                 film_.size());
  }
  const Stage stage(*device_, "filter");
  device_->run(
      EvenOutSamplesArgs{
          .film = film_, .lastSamples = lastSamples_, .most = 2 * samples, .nominal = float(samples)},
      film_.size());
}

void OfflineRenderer::takeSample(Integrator& integrator, Pass pass, const Render& settings, uint sample) {
  // Under a sea, what rays hit is lost in the haze, and must not stop the filter.
  const FarSea& sea = integrator.sceneView().farSea;
  const bool isUnderSea = sea.exists != 0 && pass.lens.position.y < sea.level;
  const bool writes = !isUnderSea && sample < uint(settings.samples) && writesGBufferAt(settings, sample);
  if (writes) pass.gbufferWriter = gbufferWriterFor(gbuffer_);
  integrator.render(pass, film_);
  if (!writes) return;
  const Stage stage(*device_, "filter");
  filter_.addGBuffer(gbuffer_);
}

}  // namespace meniscus
