#include "scene/sea_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "core/dispersion.h"
#include "scene/body_checks.h"
#include "scene/value_checks.h"

namespace meniscus {
namespace {

constexpr std::size_t mostWaves = 16;

void checkLevel(const std::string& key, double level, const Domain& domain) {
  checkFinite(key, level);
  if (level > domain.origin.y && level < domain.origin.y + domain.size.y) return;
  throw SceneError(key, fmt::format("must be between the domain's floor and its top, {} and {:.15g}, not {}",
                                    domain.origin.y, domain.origin.y + domain.size.y, level));
}

void checkIsLevel(const std::string& key, const Vec3& vector) {
  if (vector.y != 0) throw SceneError(key, "must be level; Y is up, so make its second number 0");
}

void checkSides(const Scene& scene) {
  const Sea& sea = *scene.sea;
  for (const Side side : sea.sides) {
    if (side == Side::minusY || side == Side::plusY)
      throw SceneError("sea.sides",
                       R"(may hold only "-x", "+x", "-z" and "+z"; for deep water, set sea.depth)");
    if (std::ranges::count(sea.sides, side) > 1) throw SceneError("sea.sides", "names a side twice");
    if (std::ranges::count(scene.domain.open, side) > 0)
      throw SceneError("sea.sides", "names a side that is also in domain.open; take it out of one of them");
  }
  if (sidesOfSea(scene).empty() || std::ranges::count(scene.domain.open, Side::minusY) > 0)
    throw SceneError("domain.open", "would drain the sea; leave it a floor and at least one side");
  if (!sea.levels.empty() && sea.levels.size() != sea.sides.size())
    throw SceneError("sea.levels", fmt::format("has {} levels, and sea.sides has {} sides; give one for each",
                                               sea.levels.size(), sea.sides.size()));
  for (const double level : sea.levels) checkLevel("sea.levels", level, scene.domain);
}

void checkCurrent(const Scene& scene) {
  const Vec3& current = scene.sea->current;
  checkFinite("sea.current", current);
  checkIsLevel("sea.current", current);
  const auto isWall = [&](Side side) {
    return !isSeaOnSide(scene, side) && std::ranges::count(scene.domain.open, side) == 0;
  };
  const auto isShut = [&](Side low, Side high) { return isWall(low) && isWall(high); };
  if ((current.x != 0 && isShut(Side::minusX, Side::plusX)) ||
      (current.z != 0 && isShut(Side::minusZ, Side::plusZ)))
    throw SceneError("sea.current", "runs from one wall into another; add those sides to sea.sides");
}

void checkWave(const std::string& table, const Wave& wave, const Scene& scene) {
  checkNotNegative(table + ".height", wave.height);
  checkDirection(table + ".direction", wave.direction);
  checkIsLevel(table + ".direction", wave.direction);
  checkFinite(table + ".delay", wave.delay);
  if (wave.spread) checkRange(table + ".spread", *wave.spread, 0, 90);

  const double depth = depthOfSea(scene);
  double highest = 0.78 * depth;  // McCowan's limit.
  if (wave.kind != WaveKind::solitary) {
    checkRange(table + ".period", wave.period, 1e-3, 1e5);
    highest = breakingHeight(
        wavenumberOfWave(2 * std::numbers::pi / wave.period, depth, -scene.domain.gravity.y), depth);
  }
  // Close to the limit, no series converges.
  if (wave.height > 0.9 * highest)
    throw SceneError(
        table + ".height",
        fmt::format("{} m would break in {:.3g} m of water; lower it to {:.3g} m, or make the {}",
                    wave.height, depth, 0.89 * highest,
                    wave.kind == WaveKind::solitary ? "sea deeper" : "period longer or the sea deeper"));
}

void checkFollow(const Scene& scene) {
  const Solid& solid = scene.solids[solidNamed("sea.follow", scene.sea->follow, scene)];
  if (!isMoving(solid))
    throw SceneError("sea.follow",
                     fmt::format("\"{}\" is fixed; give it keyframes, a density or a mass", solid.name));
  if (!followsAlong(scene, 0) && !followsAlong(scene, 2))
    throw SceneError("sea.follow", "needs sea on two opposite sides, between which the domain can move");
}

}  // namespace

std::vector<Side> sidesOfSea(const Scene& scene) {
  if (!scene.sea->sides.empty()) return scene.sea->sides;
  std::vector sides{Side::minusX, Side::plusX, Side::minusZ, Side::plusZ};
  for (const Side open : scene.domain.open) std::erase(sides, open);
  return sides;
}

bool isSeaOnSide(const Scene& scene, Side side) { return std::ranges::count(sidesOfSea(scene), side) > 0; }

double depthOfSea(const Scene& scene) {
  return scene.sea->depth.value_or(scene.sea->level - scene.domain.origin.y);
}

bool followsAlong(const Scene& scene, int axis) {
  return !scene.sea->follow.empty() && isSeaOnSide(scene, Side(2 * axis)) &&
         isSeaOnSide(scene, Side(2 * axis + 1));
}

bool hasHorizon(const Scene& scene) {
  return scene.sea && scene.sea->horizon.value_or(sidesOfSea(scene).size() == 4 && scene.sea->levels.empty());
}

void checkSea(const Scene& scene) {
  if (!scene.sea) return;
  const Sea& sea = *scene.sea;
  const Domain& domain = scene.domain;
  if (domain.gravity.x != 0 || domain.gravity.z != 0 || domain.gravity.y >= 0)
    throw SceneError("domain.gravity", "must point straight down where there is a sea");
  if (!domain.keyframes.empty())
    throw SceneError("sea", "cannot be in a tank that moves; use a fill, or remove the motion");
  checkLevel("sea.level", sea.level, domain);
  checkSides(scene);
  checkCurrent(scene);
  if (sea.depth) {
    checkPositive("sea.depth", *sea.depth);
    if (*sea.depth < sea.level - domain.origin.y - 1e-3 * domain.cell)
      throw SceneError("sea.depth",
                       fmt::format("is less than the {:.6g} m from the level to the domain's floor; "
                                   "raise it, or add a solid as the bed",
                                   sea.level - domain.origin.y));
  }
  if (sea.zone) checkNotNegative("sea.zone", *sea.zone);
  if (!sea.follow.empty()) checkFollow(scene);
  if (sea.waves.size() > mostWaves)
    throw SceneError("sea.wave", fmt::format("{} waves is over the limit of {}; use kind = \"jonswap\"",
                                             sea.waves.size(), mostWaves));
  for (std::size_t index = 0; index < sea.waves.size(); ++index)
    checkWave(fmt::format("sea.wave[{}]", index), sea.waves[index], scene);
}

}  // namespace meniscus
