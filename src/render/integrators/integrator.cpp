#include "render/integrators/integrator.h"

#include <bit>

#include "core/vectors.h"
#include "grid/grid_layout.h"
#include "render/film/pixels.h"
#include "render/integrators/camera_path_kernels.h"
#include "render/scene/whitewater_kernels.h"

namespace meniscus {
namespace {

uint boundedSolids(const Scene& scene) {
  return std::ranges::count_if(scene.solids,
                               [](const Solid& solid) { return solid.shape.kind != ShapeKind::plane; });
}

/// A real-time picture gathers about this many samples from its history.
constexpr uint samplesInRealTime = 4;

Tolerances tolerancesFor(const Lens& lens, uint samples) {
  const float quality = max(float(samples) / samplesInRealTime, 1.0f);
  // A run of passes must take each half equally often, or white would be left tinted.
  const uint halvings = std::min(std::countr_zero(samples), 3) + (samples > 32 ? 3 : 0);
  return {.glintVersine = 0.004f / quality,
          .brightestGlint = 3 * sqrt(quality),
          .fanning = 10 * length(lens.right) / sqrt(quality),
          .finestBands = min(1u << halvings, wavelengthCount)};
}

/// What a pixel covers of the refractors: between their nearest part and their middle.
float pixelSideAt(const Lens& lens, const Targets& targets) {
  Bounds all = emptyBounds();
  for (const Bounds& refractor : targets.refractors) all = mergeBounds(all, refractor);
  if (targets.refractors.empty()) all = targets.everything;
  const float toMiddle = length(0.5f * (all.low + all.high) - lens.position);
  const float distance = 0.5f * (sqrt(squaredDistanceToBounds(all, lens.position)) + toMiddle);
  return length(lens.right) * max(distance, 0.15f * length(all.high - all.low));
}

bool standAlike(const PlacedShape& a, const PlacedShape& b) {
  return a.position == b.position && a.worldFromShape == b.worldFromShape;
}

}  // namespace

Tracer::Tracer(Device& device, const Scene& scene, const ShapeSet& solids)
    : device_(&device),
      scene_(scene),
      solids_(&solids),
      wavelengths_(device, scene),
      lights_(device, scene, wavelengths_),
      textures_(device),
      finishes_(finishesOf(scene, textures_)),
      storedFinishes_(device.store(finishes_)),
      ripples_(device.store(ripplesAt(scene, 0))),
      ledger_(device.allocate<LedgerPage>(ledgerPages)),
      scenery_{.ripples = {ripples_, uint(ripples_.size())},
               .solids = solids.view(),
               .finishes = storedFinishes_,
               .optics = wavelengths_.set(0),
               .extent = toVector(scene.domain.size) / scene.domain.cell,
               .boundedSolids = boundedSolids(scene)},
      accelerator_(device, solids, scenery_.boundedSolids),
      caustics_(device),
      lasers_(device, lights_.sources()),
      ambience_(device) {
  scenery_.setting = settingOf(scene.floor, scenery_.extent);
  if (scene.whitewater.enabled)
    dots_.emplace(device, scene.whitewater.capacity, cellsCovering(scenery_.extent));
}

void Tracer::update(const Moment& moment) {
  hasLiquidChanged_ = hasLiquidChanged_ || moment.hasLiquidChanged;
  scenery_.liquid = moment.liquid;
  {
    const Stage stage(*device_, "acceleration");
    scenery_.acceleration = accelerator_.update(moment.liquid, moment.hasLiquidChanged);
  }
  device_->upload(ripples_.from(0), ripplesAt(scene_, moment.time + moment.secondsAhead));

  whitewater_ = {};
  if (moment.whitewater == nullptr || !dots_) return;
  whitewater_ = dots_->build(moment.whitewater->specks(), moment.whitewater->count(), moment.secondsAhead);
  const Stage stage(*device_, "dots");
  device_->run(LightDotsArgs{scenery_, lights_.sky(), lights_.lamps(), whitewater_},
               moment.whitewater->count());
}

PhotonScene Tracer::photonScene() {
  const Bounds domain{vec3(0), scenery_.extent};
  PhotonScene scene{scenery_, whitewater_, &wavelengths_, lights_.sources(), {.everything = domain}};
  const Bounds liquid = caustics_.takeStock(scenery_.liquid, scenery_.extent);
  if (liquid.low.x < liquid.high.x) scene.targets.refractors.push_back(liquid);
  for (uint solid = 0; solid < scenery_.solids.count; ++solid) {
    const Bounds bounds = solid < scenery_.boundedSolids ? solids_->bounds(solid) : domain;
    scene.targets.everything = mergeBounds(scene.targets.everything, bounds);
    if (finishes_[solid].kind != clearFinish && finishes_[solid].kind != metalFinish) continue;
    scene.targets.refractors.push_back(bounds);
    scene.hasStillLight = scene.hasStillLight || finishes_[solid].moves == 0;
  }
  return scene;
}

void Tracer::lightAfresh(const Lens& lens, uint samples, uint instants) {
  const Stage stage(*device_, "photons");
  samples_ = samples;
  const uint samplesNow = samples / instants;
  const PhotonScene scene = photonScene();
  const float pixels = clamp(2.4f / std::cbrt(float(samplesNow)), 0.5f, 1.5f);
  const double mostPhotons = clamp(0.5 * lens.size.x * lens.size.y * samplesNow, 65536.0, 1e8);
  caustics_.traceAfresh(scene, pixels * pixelSideAt(lens, scene.targets), mostPhotons,
                        clamp(samplesNow / 32, 1u, Wavelengths::setCount));
}

void Tracer::lightOnward(uint photons) {
  const Stage stage(*device_, "photons");
  samples_.reset();
  const bool hasChanged = hasLiquidChanged_ || !std::ranges::equal(litPoses_, solids_->poses(), standAlike);
  caustics_.traceOnward(photonScene(), photons, hasChanged);
  hasLiquidChanged_ = false;
  litPoses_ = solids_->poses();
}

void Tracer::forgetLight() { caustics_.forget(); }
void Tracer::forgetPaths() { ambience_.forget(); }

void Tracer::expose(const Pass& pass, Exposures exposures) {
  Scenery scenery = scenery_;
  {
    const Stage stage(*device_, "camera");
    scenery.optics = wavelengths_.set(pass.number);
    const Beams beams = lasers_.trace(scenery, ledger_);
    // Eight passes share a set, so that each takes another of its wavelengths where they fan out.
    scenery.optics = wavelengths_.set(samples_ ? pass.number / wavelengthCount : 0);
    device_->run(TraceCameraPathsArgs{scenery, lighting(), whitewater_, beams, exposures,
                                      ambience_.footingsFor(pass.lens), pass.guiding.value_or(Guiding{}),
                                      ledger_, tolerancesFor(pass.lens, samples_.value_or(samplesInRealTime)),
                                      pass.lens, pass.placeInPixel, pass.number, !samples_,
                                      pass.showsCausticsAlone, pass.guiding.has_value()},
                 pixelsIn(pass.lens.size));
  }
  if (!pass.gathersAmbient || pass.showsCausticsAlone) return;
  const Stage stage(*device_, "ambient");
  ambience_.gather(scenery, lighting(), pass.lens, pass.number, pass.resamples, exposures, ledger_);
}

std::uint64_t Tracer::pathsCutShort() {
  std::uint64_t paths = caustics_.photonsCutShort();
  for (const LedgerPage& page : device_->download(ledger_)) paths += page.cutShort;
  return paths;
}

}  // namespace meniscus
