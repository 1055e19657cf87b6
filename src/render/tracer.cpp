#include "render/tracer.h"

#include "base/vectors.h"
#include "liquid/grid_layout.h"
#include "render/camera_kernels.h"
#include "render/staging.h"

namespace meniscus {
namespace {

std::vector<Finish> finishesOf(const std::vector<Solid>& solids) {
  std::vector<Finish> finishes(solids.size());
  std::ranges::transform(solids, finishes.begin(), [](const Solid& solid) {
    return Finish{toVector(solid.color), solid.material == Material::glass};
  });
  return finishes;
}

uint boundedSolids(const Scene& scene) {
  return std::ranges::count_if(scene.solids,
                               [](const Solid& solid) { return solid.shape.kind != ShapeKind::plane; });
}

}  // namespace

Tracer::Tracer(Device& device, const Scene& scene, const ShapeSet& solids)
    : light(daylightOf(scene.lights)),
      device_(&device),
      solids_(&solids),
      finishes_(finishesOf(scene.solids)),
      storedFinishes_(device.store(finishes_)),
      accelerator_(device, solids, boundedSolids(scene)),
      caustics_(device) {
  const vec3 extent(toVector(scene.domain.size) / scene.domain.cell);
  scenery_ = {.solids = solids.view(),
              .finishes = storedFinishes_,
              .extent = extent,
              .boundedSolids = boundedSolids(scene),
              .absorption = toVector(scene.liquid.absorption) * scene.domain.cell,
              .setting = settingAround(extent)};
  if (scene.whitewater.enabled) dots_.emplace(device, scene.whitewater.capacity, cellsCovering(extent));
}

void Tracer::update(const Moment& moment) {
  scenery_.liquid = moment.liquid;
  scenery_.acceleration = accelerator_.update(moment.liquid, moment.hasLiquidChanged);
  if (moment.whitewater)
    bins_ = dots_->build(moment.whitewater->specks(), moment.whitewater->count(), light.towardSun);
  refractors_ = {vec3(0), scenery_.extent};
  for (uint solid = 0; solid < scenery_.boundedSolids; ++solid) {
    if (finishes_[solid].isGlass != 0) refractors_ = mergeBounds(refractors_, solids_->bounds(solid));
  }
}

void Tracer::lightAfresh(const Lens& lens, uint /*samples*/) {
  const Stage stage(*device_, "photons");
  const vec3 middle = 0.5f * (refractors_.low + refractors_.high);
  const float pixelSide =
      length(lens.right) * max(length(middle - lens.position), length(middle - refractors_.low));
  map_ = caustics_.trace(scenery_, light, refractors_, 2 * pixelSide);
}

void Tracer::lightOnward(uint photons) {
  const Stage stage(*device_, "photons");
  map_ =
      caustics_.trace(scenery_, light, refractors_, 2 * length(scenery_.extent) / std::sqrt(float(photons)));
}

void Tracer::forgetLight() {}
void Tracer::forgetPaths() {}

void Tracer::expose(const Pass& pass, Exposures exposures) {
  const Stage stage(*device_, "camera");
  device_->run(TraceCameraPathsArgs{scenery_, map_, bins_, exposures, light, pass.lens, pass.placeInPixel,
                                    pass.number, pass.gathersAmbient},
               pass.lens.size.x * pass.lens.size.y);
}

std::uint64_t Tracer::pathsCutShort() { return 0; }

}  // namespace meniscus
