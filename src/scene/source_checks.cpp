#include "scene/source_checks.h"

#include <cmath>

#include "scene/body_checks.h"
#include "scene/scene_limits.h"
#include "scene/shape_checks.h"

namespace meniscus {
namespace {

template <class Source>
void checkOutflow(const std::string& table, const Source& source) {
  if (source.viscosity) checkNotNegative(table + ".viscosity", *source.viscosity);
  if (source.color) checkRange(table + ".color", *source.color, 0, 1);
  checkRange(table + ".noise", source.noise, 0, 1);
}

template <class Item>
void checkWindow(const std::string& table, const Item& item) {
  checkNotNegative(table + ".start", item.start);
  if (item.stop) checkRange(table + ".stop", *item.stop, item.start, limits::largestNumber);
}

void checkFill(const std::string& table, const Fill& fill) {
  checkShape(table, fill.shape);
  checkFinite(table + ".velocity", fill.velocity);
  checkOutflow(table, fill);
}

void checkEmitterKeyframe(const std::string& key, const EmitterKeyframe& keyframe) {
  if (keyframe.direction) checkDirection(key + ".direction", *keyframe.direction);
  if (keyframe.speed) checkNotNegative(key + ".speed", *keyframe.speed);
  if (keyframe.rotation) checkFinite(key + ".rotation", *keyframe.rotation);
}

void checkEmitter(const std::string& table, const Emitter& emitter, const Scene& scene) {
  checkPosition(table + ".position", emitter.position);
  checkDirection(table + ".direction", emitter.direction);
  emitter.shape ? checkShape(table, *emitter.shape) : checkPositive(table + ".radius", emitter.radius);
  checkNotNegative(table + ".speed", emitter.speed);
  checkWindow(table, emitter);
  checkOutflow(table, emitter);
  checkKeyframes(table, emitter.keyframes, checkEmitterKeyframe);
  if (emitter.inheritVelocity) checkRange(table + ".inherit_velocity", *emitter.inheritVelocity, 0, 10);
  if (!emitter.parent.empty()) solidNamed(table + ".parent", emitter.parent, scene);

  // An emitter visits each particle of its disc, in the domain or not.
  const double diagonal = std::hypot(scene.domain.size.x, scene.domain.size.y, scene.domain.size.z);
  if (emitter.shape || emitter.radius <= diagonal) return;
  throw SceneError(table + ".radius",
                   fmt::format("{} m is more than the domain's diagonal; lower it to {:.3g} m or less",
                               emitter.radius, diagonal));
}

void checkDrain(const std::string& table, const Drain& drain) {
  checkShape(table, drain.shape);
  checkWindow(table, drain);
  checkKeyframes(table, drain.keyframes, checkTurn);
}

void checkForce(const std::string& table, const Force& force) {
  const auto checkStrength = [&](const std::string& key, double strength) {
    force.kind == ForceKind::drag ? checkNotNegative(key + ".strength", strength)
                                  : checkFinite(key + ".strength", strength);
  };
  checkShape(table, force.shape);
  checkDirection(table + ".direction", force.direction);
  checkStrength(table, force.strength);
  if (force.eddySize) checkPositive(table + ".eddy_size", *force.eddySize);
  checkWindow(table, force);
  checkKeyframes(table, force.keyframes, [&](const std::string& key, const ForceKeyframe& keyframe) {
    if (keyframe.rotation) checkFinite(key + ".rotation", *keyframe.rotation);
    if (keyframe.direction) checkDirection(key + ".direction", *keyframe.direction);
    if (keyframe.strength) checkStrength(key, *keyframe.strength);
  });
}

void checkStart(const StartingLiquid& start, const Scene& scene) {
  const std::string key = "time.start_from";
  const std::size_t count = start.positions.size();
  if (start.velocities.size() != count || start.volumes.size() != count ||
      (!start.dyes.empty() && start.dyes.size() != count))
    throw SceneError(key, "its lists differ in length");
  if (scene.sea) throw SceneError(key, "a sea fills the domain itself; use time.preroll with one");
  for (std::size_t i = 0; i < count; ++i) {
    checkPosition(key, start.positions[i]);
    checkFinite(key, {start.velocities[i][0], start.velocities[i][1], start.velocities[i][2]});
    checkNotNegative(key, start.volumes[i]);
  }
  for (const auto& dye : start.dyes) checkNotNegative(key, dye[0] + dye[1] + dye[2] + dye[3]);
}

}  // namespace

void checkSources(const Scene& scene) {
  checkEach("fill", scene.fills, checkFill);
  checkEach("emitter", scene.emitters,
            [&](const std::string& table, const Emitter& emitter) { checkEmitter(table, emitter, scene); });
  checkEach("drain", scene.drains, checkDrain);
  checkEach("force", scene.forces, checkForce);
  if (scene.start) checkStart(*scene.start, scene);
}

}  // namespace meniscus
