#include "world/studio.h"

#include "base/vectors.h"
#include "liquid/grid_layout.h"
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

/// Where a moving solid is now must not matter, or the camera would depend on which frame came first.
float highestReach(const Setup& setup, uint index) {
  const Solid& solid = setup.scene().solids[index];
  if (solid.keyframes.empty() && !solid.density) return setup.solids().bounds(index).high.y;
  float top = setup.inCells(solid.shape.position).y;
  for (const Keyframe& keyframe : solid.keyframes)
    top = max(top, setup.inCells(keyframe.position.value_or(Vec3{})).y);
  return top;
}

/// The floor, and room for a splash above the highest thing in the scene.
Bounds subjectOf(const Setup& setup) {
  const vec3 extent = setup.container().extent;
  float top = 0.3f * extent.y;
  for (uint fill = 0; fill < setup.scene().fills.size(); ++fill)
    top = max(top, setup.fills().bounds(fill).high.y);
  for (uint solid = 0; solid < boundedSolids(setup.scene()); ++solid)
    top = max(top, highestReach(setup, solid));
  for (const Emitter& emitter : setup.scene().emitters) top = max(top, setup.inCells(emitter.position).y);
  return {vec3(0), {extent.x, min(1.8f * top, extent.y), extent.z}};
}

Bounds refractorsOf(const Setup& setup) {
  Bounds bounds{vec3(0), setup.container().extent};
  for (uint solid = 0; solid < boundedSolids(setup.scene()); ++solid) {
    if (setup.scene().solids[solid].material == Material::glass)
      bounds = mergeBounds(bounds, setup.solids().bounds(solid));
  }
  return bounds;
}

Shot shotOf(const Setup& setup, const Field& liquid, Finishes finishes) {
  const Scene& scene = setup.scene();
  const vec3 extent = setup.container().extent;
  const ivec2 size(scene.render.size[0], scene.render.size[1]);
  return {.scenery = {.liquid = liquid,
                      .solids = setup.solids().view(),
                      .finishes = finishes,
                      .extent = extent,
                      .boundedSolids = boundedSolids(scene),
                      .absorption = toVector(scene.liquid.absorption) * setup.cell(),
                      .setting = settingAround(extent)},
          .light = daylightOf(scene.lights),
          .lens = aimLens(scene.camera, size, subjectOf(setup), setup.cell()),
          .samples = uint(scene.render.samples)};
}

}  // namespace

Studio::Studio(Device& device, const Setup& setup, const Field& liquid)
    : setup_(&setup),
      finishes_(device.store(finishesOf(setup.scene().solids))),
      shot_(shotOf(setup, liquid, finishes_)),
      renderer_(device, shot_.lens.size) {
  const Whitewater& whitewater = setup.scene().whitewater;
  if (whitewater.enabled) dots_.emplace(device, whitewater.capacity, cellsCovering(setup.container().extent));
}

Image Studio::picture(const std::optional<SpeckPool>& whitewater) {
  if (whitewater)
    shot_.whitewater = dots_->build(whitewater->specks(), whitewater->count(), shot_.light.towardSun);
  shot_.refractors = refractorsOf(*setup_);
  renderer_.expose(shot_);
  return renderer_.develop();
}

}  // namespace meniscus
