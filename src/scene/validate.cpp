#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "meniscus/scene.h"
#include "scene/body_checks.h"
#include "scene/camera_checks.h"
#include "scene/looks_checks.h"
#include "scene/moved_scene.h"
#include "scene/scene_limits.h"
#include "scene/sea_checks.h"
#include "scene/shape_checks.h"
#include "scene/source_checks.h"
#include "scene/value_checks.h"

namespace meniscus {
namespace {

// A quotient such as 3.2 / 0.04 is meant to be whole, whichever way it rounds.
constexpr double wholeTolerance = 1e-6;

template <class Wall>
void checkFriction(const std::string& table, const Wall& wall) {
  checkNotNegative(table + ".roughness_height", wall.roughnessHeight);
  if (!wall.slip) return;
  checkRange(table + ".slip", *wall.slip, 0, 1);
  if (wall.roughnessHeight > 0)
    throw SceneError(table + ".roughness_height", "has no effect where there is a slip; remove one of them");
}

void checkDomain(const Domain& domain) {
  checkPositive("domain.size", domain.size);
  checkPositive("domain.cell", domain.cell);
  checkPosition("domain.origin", domain.origin);
  checkFinite("domain.gravity", domain.gravity);
  checkFriction("domain", domain);

  const Vec3& size = domain.size;
  const double narrowest = std::min({size.x, size.y, size.z});
  if (narrowest / domain.cell < 2 - wholeTolerance) {
    throw SceneError(
        "domain.cell",
        fmt::format("the domain must be at least 2 cells across, and its narrowest side is {} m; "
                    "lower domain.cell to {} or less, or raise domain.size",
                    narrowest, narrowest / 2));
  }

  const auto cellsAlong = [&](double length) { return std::ceil(length / domain.cell - wholeTolerance); };

  const auto tooMany = [&](const std::string& limit) {
    return SceneError("domain.cell",
                      fmt::format("{} x {} x {} cells is over the limit of {}; raise domain.cell or lower "
                                  "domain.size",
                                  cellsAlong(size.x), cellsAlong(size.y), cellsAlong(size.z), limit));
  };
  if (cellsAlong(std::max({size.x, size.y, size.z})) > limits::cellsAlongAxis) {
    throw tooMany(fmt::format("{} along an axis", limits::cellsAlongAxis));
  }
}

double framesIn(const Time& time) { return std::floor(time.duration * time.fps + wholeTolerance) + 1; }

void checkTime(const Time& time) {
  checkPositive("time.duration", time.duration);
  checkPositive("time.fps", time.fps);
  checkNotNegative("time.preroll", time.preroll);
  if (framesIn(time) > limits::frames) {
    throw SceneError("time.duration",
                     fmt::format("{} frames is over the limit of {}; lower time.duration or time.fps",
                                 framesIn(time), limits::frames));
  }
  if (!time.step) return;
  checkPositive("time.step", *time.step);
  const double steps = std::round((time.duration + time.preroll) / *time.step);
  if (steps > limits::fixedSteps) {
    throw SceneError("time.step",
                     fmt::format("{} steps is over the limit of {}; raise time.step or remove it", steps,
                                 limits::fixedSteps));
  }
}

void checkLiquid(const Liquid& liquid) {
  checkPositive("liquid.density", liquid.density);
  checkNotNegative("liquid.viscosity", liquid.viscosity);
  checkNotNegative("liquid.surface_tension", liquid.surfaceTension);
  checkRange("liquid.contact_angle", liquid.contactAngle, 0, 180);
  if (liquid.maxParticles) checkRange("liquid.max_particles", *liquid.maxParticles, 1, limits::particles);
  checkNotNegative("liquid.mixing", liquid.mixing);
  checkRange("liquid.flip_ratio", liquid.flipRatio, 0, 1);
  checkPositive("liquid.pressure_tolerance", liquid.pressureTolerance);
  checkRange("liquid.pressure_tolerance", liquid.pressureTolerance, limits::smallestPositive, 0.5);
}

void checkSolid(const std::string& table, const Solid& solid) {
  checkShape(table, solid.shape);
  checkNotNegative(table + ".friction", solid.friction);
  checkRange(table + ".restitution", solid.restitution, 0, 1);
  checkFriction(table, solid);
  checkKeyframes(table, solid.keyframes, checkTurn);
  checkFreeBody(table, solid);
}

void checkWhitewater(const Whitewater& whitewater) {
  checkNotNegative("whitewater.amount", whitewater.amount);
  checkRange("whitewater.capacity", whitewater.capacity, 1, limits::particles);
  for (const auto& [name, kind] :
       {std::pair{"foam", whitewater.foam}, {"spray", whitewater.spray}, {"bubbles", whitewater.bubbles}}) {
    checkNotNegative(fmt::format("whitewater.{}.rate", name), kind.rate);
    checkRange(fmt::format("whitewater.{}.size", name), kind.size, 0.1, 4);
    if (kind.life) checkPositive(fmt::format("whitewater.{}.life", name), *kind.life);
  }
}

/// Names are keys in the report. A solid need not have one.
template <class Item>
void checkNamesDiffer(const char* list, const std::vector<Item>& items, bool mayBeEmpty) {
  std::map<std::string, std::string> tableOfName;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (mayBeEmpty && items[index].name.empty()) continue;
    const std::string table = fmt::format("{}[{}]", list, index);
    const auto [first, isNew] = tableOfName.emplace(items[index].name, table);
    if (!isNew) {
      throw SceneError(table + ".name", fmt::format("\"{}\" is already the name of {}; rename one of them",
                                                    items[index].name, first->second));
    }
  }
}

void checkProbe(const std::string& table, const Probe& probe, const Scene& scene) {
  const Vec3& low = scene.domain.origin;
  const Vec3 high = movedBy(low, toVector(scene.domain.size));
  if (probe.kind == ProbeKind::wall && std::ranges::count(scene.domain.open, probe.side) > 0)
    throw SceneError(table + ".side", "is open, so there is no wall to push on; name another side");
  if (probe.kind == ProbeKind::wall && scene.sea && isSeaOnSide(scene, probe.side))
    throw SceneError(table + ".side", "is sea, so there is no wall to push on; name another side");
  if (!probe.parent.empty()) solidNamed(table + ".parent", probe.parent, scene);
  if (probe.kind == ProbeKind::volume) checkShape(table, probe.shape);
  if (probe.kind == ProbeKind::volume || probe.kind == ProbeKind::front || probe.kind == ProbeKind::wall)
    return;

  const Vec3& at = probe.shape.position;
  checkPosition(table + ".position", at);
  // A domain that follows a solid may come to it.
  if (!probe.parent.empty() || (scene.sea && !scene.sea->follow.empty())) return;
  // The slack is for the rounding of the domain's far corner.
  const auto outside = [](double value, double from, double to) {
    return value < from || value > to + 1e-15 * (std::abs(from) + std::abs(to));
  };
  if (outside(at.x, low.x, high.x) || outside(at.z, low.z, high.z) ||
      (probe.kind != ProbeKind::height && outside(at.y, low.y, high.y))) {
    throw SceneError(
        table + ".position",
        fmt::format("is outside the domain; move it to between [{}, {}, {}] and [{:.15g}, {:.15g}, {:.15g}]",
                    low.x, low.y, low.z, high.x, high.y, high.z));
  }
}

void checkProbes(const Scene& scene) {
  for (std::size_t index = 0; index < scene.probes.size(); ++index) {
    checkProbe(fmt::format("probe[{}]", index), scene.probes[index], scene);
  }
  checkNamesDiffer("probe", scene.probes, false);
}

}  // namespace

void validate(const Scene& scene) {
  checkDomain(scene.domain);
  checkKeyframes("domain", scene.domain.keyframes, checkTurn);
  if (scene.domain.pivot) checkPosition("domain.pivot", *scene.domain.pivot);
  checkTime(scene.time);
  checkLiquid(scene.liquid);

  checkEach("solid", scene.solids, checkSolid);
  checkNamesDiffer("solid", scene.solids, true);
  checkParents(scene);
  checkJoints(scene);
  checkSea(scene);
  checkSources(scene);
  checkProbes(scene);
  checkWhitewater(scene.whitewater);
  checkCamera(scene.camera);
  if (!scene.camera.follow.empty()) solidNamed("camera.follow", scene.camera.follow, scene);
  checkLooks(scene);
  checkRender(scene.render);
  checkRetime(scene.render.retime, (frameCount(scene.time) - 1) / scene.time.fps);
}

int frameCount(const Time& time) {
  checkTime(time);
  return static_cast<int>(framesIn(time));
}

}  // namespace meniscus
