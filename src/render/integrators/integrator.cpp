#include "render/integrators/integrator.h"

#include <bit>

#include "core/vectors.h"

#include "geometry/domain_bounds.h"
#include "render/film/pixels.h"
#include "render/integrators/camera_path_kernels.h"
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
      materials_(materialsOf(scene, textures_)),
      storedMaterials_(device.store(materials_)),
      ripples_(device.store(ripplesAt(scene, 0))),
      ledger_(device.allocate<LedgerPage>(ledgerPages)),
      sceneView_{.ripples = {ripples_, uint(ripples_.size())},
                 .solids = solids.view(),
                 .materials = storedMaterials_,
                 .optics = wavelengths_.set(0),
                 .domain = boundsOf(scene.domain),
                 .boundedSolids = boundedSolids(scene),
                 .groundLevel = boundsOf(scene.domain).low.y},
      accelerator_(device, solids, sceneView_.boundedSolids, hiddenSolids(scene)),
      caustics_(device),
      lasers_(device, lights_.sources()),
      indirectLighting_(device) {
  sceneView_.backdrop = backdropOf(scene, stage);
  if (sea != nullptr) sea_.emplace(device, *sea, scene, lights_);
}

void Integrator::update(const FrameInput& input) {
  hasLiquidChanged_ = hasLiquidChanged_ || input.hasLiquidChanged;
  sceneView_.liquid = input.liquid;
  sceneView_.dye = input.dye;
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
  if (!hasSpheres(whitewater_)) return;
  const Stage stage(*device_, "dots");
  device_->run(
      LightSpheresArgs{
          .sceneView = sceneView_, .sky = lights_.sky(), .lamps = lights_.lamps(), .bins = whitewater_},
      input.sphereCount);
}

PhotonScene Integrator::photonScene() {
  const Bounds liquid = caustics_.takeStock(sceneView_.liquid, sceneView_.domain);
  const Bounds domain = mergeBounds(sceneView_.backdrop.stage, liquid);
  PhotonScene scene{sceneView_, whitewater_, &wavelengths_, lights_.sources(), {.everything = domain}};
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
}

void Integrator::accumulateCaustics(uint photons) {
  const Stage stage(*device_, "photons");
  samples_.reset();
  const bool hasChanged = hasLiquidChanged_ || !std::ranges::equal(litPoses_, solids_->poses(), standAlike);
  caustics_.traceOnward(photonScene(), photons, hasChanged);
  hasLiquidChanged_ = false;
  litPoses_ = solids_->poses();
}

void Integrator::forgetCaustics() { caustics_.forget(); }
void Integrator::forgetPaths() { indirectLighting_.forget(); }

void Integrator::render(const Pass& pass, Film film) {
  SceneView sceneView = sceneView_;
  {
    const Stage stage(*device_, "camera");
    sceneView.optics = wavelengths_.set(pass.number);
    const Beams beams = lasers_.trace(sceneView, ledger_);
    // Eight passes share a set, so that each takes another of its wavelengths where they fan out.
    sceneView.optics = wavelengths_.set(samples_ ? pass.number / wavelengthCount : 0);
    device_->run(
        TraceCameraPathsArgs{.sceneView = sceneView,
                             .lighting = lighting(),
                             .whitewater = whitewater_,
                             .beams = beams,
                             .film = film,
                             .gatherPoints = indirectLighting_.gatherPointsFor(pass.lens),
                             .gbufferWriter = pass.gbufferWriter.value_or(GBufferWriter{}),
                             .ledger = ledger_,
                             .tolerances = tolerancesFor(pass.lens, samples_.value_or(samplesInRealTime)),
                             .lens = pass.lens,
                             .placeInPixel = pass.placeInPixel,
                             .pass = pass.number,
                             .staggersBands = !samples_,
                             .showsCausticsAlone = pass.showsCausticsAlone,
                             .writesGBuffer = pass.gbufferWriter.has_value()},
        pixelsIn(pass.lens.size));
  }
  if (!pass.gathersIndirect || pass.showsCausticsAlone) return;
  const Stage stage(*device_, "ambient");
  indirectLighting_.gather(sceneView, lighting(), pass.lens, pass.number, pass.resamples, film, ledger_);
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
