#include "render/integrators/integrator.h"

#include <bit>

#include "core/vectors.h"

#include "geometry/domain_bounds.h"
#include "render/film/pixels.h"
#include "render/integrators/camera_path.h"
#include "render/integrators/draft_kernels.h"
#include "render/scene/whitewater_kernels.h"

namespace meniscus {
namespace {

uint boundedSolids(const Scene& scene) {
  return std::ranges::count_if(scene.solids,
                               [](const Solid& solid) { return solid.shape.kind != ShapeKind::plane; });
}

/// A real-time picture gathers about this many samples from its history.
constexpr uint samplesInRealTime = 4;
/// That of a disc 4° across.
constexpr float softSolidAngle = 0.004f;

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

std::set<uint> hiddenSolids(const Scene& scene) {
  std::set<uint> hidden;
  for (uint solid = 0; solid < scene.solids.size(); ++solid) {
    if (!scene.solids[solid].visible) hidden.insert(solid);
  }
  return hidden;
}

}  // namespace

Integrator::Integrator(Device& device, const Scene& scene, const ShapeSet& solids, const Bounds& stage,
                       const SeaState* sea)
    : device_(&device),
      scene_(scene),
      solids_(&solids),
      wavelengths_(device, scene),
      lights_(device, scene, wavelengths_, stage),
      textures_(device),
      meshMaterials_(device),
      materials_(meshMaterials_.addedTo(materialsOf(scene, textures_), scene, solids, textures_)),
      storedMaterials_(device.store(materials_)),
      ripples_(device.store(ripplesAt(scene, 0))),
      ledger_(device.allocate<LedgerPage>(ledgerPages)),
      sceneView_{.ripples = {ripples_, uint(ripples_.size())},
                 .solids = solids.view(),
                 .materials = storedMaterials_,
                 .optics = wavelengths_.set(0),
                 .domain = boundsOf(scene.domain),
                 .boundedSolids = boundedSolids(scene),
                 .groundLevel = boundsOf(scene.domain).low.y,
                 .liquidRoughness = float(scene.liquid.roughness)},
      accelerator_(device, solids, sceneView_.boundedSolids, hiddenSolids(scene)),
      scheduler_(device),
      caustics_(device, scheduler_),
      shafts_(device, scene),
      lasers_(device, lights_.sources()),
      indirectLighting_(device, scheduler_) {
  sceneView_.backdrop = backdropOf(scene, stage);
  if (sea != nullptr) sea_.emplace(device, *sea, scene, lights_);
}

void Integrator::update(const FrameInput& input) {
  hasLiquidChanged_ = hasLiquidChanged_ || input.hasLiquidChanged;
  sceneView_.liquid = input.liquid;
  sceneView_.dye = input.dye;
  sceneView_.wet = input.wet;
  if (input.wet.dryingTicks > 0)
    sceneView_.wet.dryingTicks = float(scene_.surface.wetness * wetTicksPerSecond);
  if (input.hasLiquidChanged && lights_.moveTo(input.time, scene_, wavelengths_)) {
    lasers_ = Lasers(*device_, lights_.sources());
    if (sea_) sea_->setLights(lights_, scene_);
  }
  {
    const Stage stage(*device_, "acceleration");
    sceneView_.acceleration = accelerator_.update(input.liquid, input.hasLiquidChanged);
  }
  if (sea_) {
    sea_->update(input.time, ripplesAt(scene_, input.time), input.seam);
    sceneView_.ripples = sea_->ripples();
    sceneView_.farSea = sea_->farSea();
    sceneView_.domain = sceneView_.backdrop.stage = input.domain.value();
    sceneView_.groundLevel = input.seam ? sea_->bed() : sceneView_.domain.low.y;
  } else {
    device_->upload(ripples_.from(0), ripplesAt(scene_, input.time));
  }

  whitewater_ = input.whitewater;
  if (!hasWhitewater(whitewater_)) return;
  const Stage stage(*device_, "dots");
  device_->run(LightWhitewaterArgs{.sceneView = sceneView_, .lamps = lights_.lamps(), .field = whitewater_},
               input.whitewaterNodes);
}

PhotonScene Integrator::photonScene() {
  const Bounds liquid = caustics_.takeStock(sceneView_.liquid, sceneView_.domain);
  const Bounds domain = mergeBounds(sceneView_.backdrop.stage, liquid);
  PhotonScene scene{sceneView_, whitewater_, &wavelengths_, lights_.sources(), {.everything = domain},
                    false,      liquid};
  scheduler_.beginFrame(!samples_);
  // What photons bring through the far sea is never read, so to them it may be flat.
  FarSea& farSea = scene.sceneView.farSea;
  farSea.grids = farSea.waves.count = farSea.solitonCount = 0;
  farSea.reach = farSea.steepest = 0;
  if (liquid.low.x < liquid.high.x) scene.targets.refractors.push_back(liquid);
  for (uint solid = 0; solid < sceneView_.solids.count; ++solid) {
    const Bounds bounds = solid < sceneView_.boundedSolids ? solids_->bounds(solid) : domain;
    scene.targets.everything = mergeBounds(scene.targets.everything, bounds);
    if (materials_[solid].kind != dielectricMaterial && materials_[solid].kind != conductorMaterial) continue;
    scene.targets.refractors.push_back(bounds);
    scene.hasStillLight = scene.hasStillLight || materials_[solid].moves == 0;
  }
  return scene;
}

void Integrator::traceCaustics(const Lens& lens, uint samples, uint instants) {
  const Stage stage(*device_, "photons");
  samples_ = samples;
  const uint samplesNow = samples / instants;
  const PhotonScene scene = photonScene();
  const float pixels = clamp(2.4f / std::cbrt(float(samplesNow)), 0.5f, 1.5f);
  const double mostPhotons = clamp(0.5 * lens.size.x * lens.size.y * samplesNow, 65536.0, 1e8);
  caustics_.traceAfresh(scene, pixels * pixelSideAt(lens, scene.targets), mostPhotons,
                        clamp(samplesNow / 32, 1u, Wavelengths::setCount));
  shafts_.trace(scene, clamp(mostPhotons / 4, 65536.0, 4e6));
}

void Integrator::accumulateCaustics(uint photons) {
  const Stage stage(*device_, "photons");
  samples_.reset();
  const bool hasChanged = hasLiquidChanged_ || !std::ranges::equal(litPoses_, solids_->poses(), standAlike);
  const PhotonScene scene = photonScene();
  caustics_.traceOnward(scene, photons, hasChanged);
  shafts_.trace(scene, max(photons / 2, 1024u));
  hasLiquidChanged_ = false;
  litPoses_ = solids_->poses();
}

void Integrator::forgetCaustics() { caustics_.forget(); }
void Integrator::forgetPaths() { indirectLighting_.forget(); }

bool Integrator::hasSoftLamps() const {
  return std::ranges::any_of(lights_.sources(), [](const LightSource& source) {
    return source.lamp.kind == areaLamp || source.lamp.kind == spotLamp ||
           (source.lamp.kind == sunLamp && areaOf(source.lamp) > softSolidAngle);
  });
}

void Integrator::render(const Pass& pass, Film film) {
  SceneView sceneView = sceneView_;
  Lighting lit = lighting();
  if (pass.showsStageAlone) {
    sceneView.boundedSolids = sceneView.farSea.exists = lit.caustics.histories = 0;
    sceneView.domain.low = sceneView.domain.high = sceneView.domain.low - 1.0f;
    sceneView.wet.dryingTicks = 0;
  }
  Tolerances tolerances = tolerancesFor(pass.lens, samples_.value_or(samplesInRealTime));
  tolerances.footprint = pass.footprint;
  {
    const Stage stage(*device_, "camera");
    sceneView.optics = wavelengths_.set(pass.number);
    const Beams beams = pass.showsStageAlone ? Beams{} : lasers_.trace(sceneView, ledger_);
    // Eight passes share a set, so that each takes another of its wavelengths where they fan out.
    sceneView.optics = wavelengths_.set(samples_ ? pass.number / wavelengthCount : 0);
    scheduler_.trace(
        TraceCameraPathsArgs{
            .sceneView = sceneView,
            .lighting = lit,
            .whitewater = pass.showsStageAlone ? WhitewaterField{} : whitewater_,
            .beams = beams,
            .sinks = {.film = film, .softSolidAngle = pass.keepsSoftLight ? softSolidAngle : farAway},
            .gatherPoints = indirectLighting_.gatherPointsFor(pass.lens),
            .gbufferWriter = pass.gbufferWriter.value_or(GBufferWriter{}),
            .ledger = ledger_,
            .lastSamples = pass.lastSamples.value_or(Uints{}),
            .tolerances = tolerances,
            .lens = pass.lens,
            .placeInPixel = pass.placeInPixel,
            .pass = pass.number,
            .staggersBands = !samples_,
            .showsCausticsAlone = pass.showsCausticsAlone,
            .writesGBuffer = pass.gbufferWriter.has_value(),
            .isAdaptive = pass.lastSamples.has_value()},
        pixelsIn(pass.lens.size));
  }
  if (!pass.gathersIndirect || pass.showsCausticsAlone) return;
  const Stage stage(*device_, "ambient");
  indirectLighting_.gather(sceneView, lit, pass.lens, pass.number, pass.resamples, film, ledger_);
}

void Integrator::renderDraft(const Lens& lens, Vec3s radiance) {
  const Stage stage(*device_, "camera");
  const double cell = scene_.domain.cell;
  device_->run(TraceDraftArgs{.sceneView = sceneView_,
                              .whitewater = whitewater_,
                              .radiance = radiance,
                              .lens = lens,
                              .absorption = cell * toVector(absorptionOf(scene_.liquid)),
                              .scattering = float(cell * scene_.liquid.scattering),
                              .cell = float(cell)},
               pixelsIn(lens.size));
}

std::uint64_t Integrator::pathsCutShort() {
  std::uint64_t paths = caustics_.photonsCutShort();
  for (const LedgerPage& page : device_->download(ledger_)) paths += page.cutShort;
  return paths;
}

}  // namespace meniscus
