#include "view/render_scene.h"

#include <algorithm>

#include "core/vectors.h"
#include "scene/moved_scene.h"

namespace meniscus {
namespace {

const SeaState* seaOf(const CompiledScene& compiled) {
  return compiled.sea() != nullptr ? &compiled.sea()->state() : nullptr;
}

/// A deep-water wave's speed, times as much as its slope turns a mirrored ray; and the same of a sea's waves.
double rippleSpeedOf(const Scene& scene, const SeaState* sea) {
  const double gravity = length(toVector(scene.domain.gravity));
  const double ofRipples = 2 * scene.surface.ripples *
                           std::sqrt(gravity * scene.surface.rippleLength / (2 * pi)) / scene.domain.cell;
  if (sea == nullptr) return ofRipples;
  double squared = ofRipples * ofRipples;
  for (const WaveComponent& wave : sea->components(Band::simulated, Band::tilted))
    squared += 2 * std::pow(wave.amplitude * wave.frequency, 2);
  return std::sqrt(squared);
}

/// `looks`, with what a picture cannot change taken from `scene`, and its solids in the same order.
Scene withLooksOf(const Scene& scene, const Scene& looks) {
  Scene changed = withPlanesLast(looks);
  const auto kindOf = [](const Solid& solid) { return solid.shape.kind; };
  if (!std::ranges::equal(scene.solids, changed.solids, {}, kindOf, kindOf))
    throw SceneError("solid", "a view cannot add, remove or reshape solids; make a new world");
  for (std::size_t solid = 0; solid < scene.solids.size(); ++solid)
    changed.solids[solid].shape = scene.solids[solid].shape;
  changed.domain = scene.domain;
  changed.whitewater = scene.whitewater;
  changed.sea = scene.sea;
  return changed;
}

}  // namespace

RenderScene::RenderScene(WorldState& world)
    : world_(&world),
      integrator_(std::make_unique<Integrator>(*world.device, world.compiled.scene(), world.compiled.solids(),
                                               world.compiled.stage(), seaOf(world.compiled))),
      rippleSpeed_(rippleSpeedOf(world.compiled.scene(), seaOf(world.compiled))) {
  if (const Whitewater& whitewater = world.compiled.scene().whitewater; whitewater.enabled)
    splatting_.emplace(*world.device, whitewater.capacity);
}

void RenderScene::setLooks(const Scene& scene) {
  validate(scene);
  const Scene looks = withLooksOf(world_->compiled.scene(), movedBy(scene, -world_->compiled.zero()));
  auto integrator = std::make_unique<Integrator>(*world_->device, looks, world_->compiled.solids(),
                                                 world_->compiled.stage(), seaOf(world_->compiled));
  cutUnderEarlierLooks_ = pathsCutShort();
  integrator_ = std::move(integrator);
  rippleSpeed_ = rippleSpeedOf(looks, seaOf(world_->compiled));
}

void RenderScene::update(const Field& liquid, bool hasLiquidChanged, float secondsAhead) {
  FrameInput input{.liquid = liquid,
                   .hasLiquidChanged = hasLiquidChanged,
                   .time = world_->simulation.time + secondsAhead,
                   .domain = world_->compiled.container().domain,
                   .seam = world_->compiled.seam(),
                   .dye = world_->surface->dye(),
                   .wet = world_->simulation.wetting.view(world_->simulation.time)};
  if (const std::optional<DiffusePool>& pool = world_->simulation.whitewater) {
    input.whitewater = splatting_->build(pool->diffuse(), pool->count(), secondsAhead, input.seam);
    input.whitewaterNodes = splatting_->nodeCount();
  }
  integrator_->update(input);
}

}  // namespace meniscus
