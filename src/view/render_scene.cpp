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

RenderScene::RenderScene(WorldState& world) : world_(&world) {
  start(world.compiled.scene());
  if (const Whitewater& whitewater = world.compiled.scene().whitewater; whitewater.enabled)
    splatting_.emplace(*world.device, whitewater.capacity);
}

void RenderScene::setLooks(const Scene& scene) {
  validate(scene);
  Scene looks = withLooksOf(world_->compiled.scene(), movedBy(scene, -world_->compiled.zero()));
  start(looks);
  looks_ = std::move(looks);
  solidsOfLooks_ = world_->ids.of<Solid>();
}

bool RenderScene::followEdits() {
  if (rebuilds_ == world_->rebuilds) return false;
  const Scene& scene = world_->compiled.scene();
  Scene looks = looks_.value_or(scene);
  looks.solids = scene.solids;
  for (std::size_t solid = 0; solid < solidsOfLooks_.size(); ++solid) {
    const std::optional<unsigned> place = world_->ids.find(solidsOfLooks_[solid]);
    if (place && looks_->solids[solid].shape.kind == scene.solids[*place].shape.kind)
      looks.solids[*place] = looks_->solids[solid];
  }
  start(withLooksOf(scene, looks));
  return true;
}

void RenderScene::start(const Scene& looks) {
  auto integrator = std::make_unique<Integrator>(*world_->device, looks, world_->compiled.solids(),
                                                 world_->compiled.stage(), seaOf(world_->compiled));
  if (integrator_) cutUnderEarlierLooks_ = pathsCutShort();
  rebuilds_ = world_->rebuilds;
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
