#include "sim/compiled_sea.h"

#include <fmt/core.h>

#include "core/vectors.h"
#include "scene/body_checks.h"
#include "scene/sea_checks.h"
#include "sim/sea_layout.h"

namespace meniscus {

CompiledSea::CompiledSea(Device& device, const Scene& scene, const ShapeSet& solids, const ShapeSet& fills)
    : state_(scene),
      layout_(layOutSea(scene, state_, solids, fills)),
      waves_(device, state_, Band::simulated, Band::simulated, int(layout_.domain.low.y)),
      firstWaves_(waves_.at(0 - scene.time.preroll)),
      followedAxes_(followsAlong(scene, 0), 0, followsAlong(scene, 2)) {
  findFollowed(scene);
}

void CompiledSea::findFollowed(const Scene& scene) {
  if (!scene.sea->follow.empty()) followed_ = solidNamed("sea.follow", scene.sea->follow, scene);
}

Seam CompiledSea::seam(glm::dvec3 travel, const Bounds& domain) const {
  const vec3 shift = followedPartOf(travel);
  const vec3 slack = followedPartOf(glm::dvec3(stride));
  // Normals of the field are wrong within this of a side.
  constexpr float edge = 1;
  const vec3 low = max(layout_.domain.low + shift + slack, domain.low) + edge;
  const vec3 high = min(layout_.domain.high + shift - slack, domain.high) - edge;
  // In the outer half of a zone, little is left of what the scene scatters.
  const auto widthAt = [&](int side) { return max(0.6f * layout_.zoneWidths[side], 2.0f); };
  return {{low.x, low.z}, {high.x, high.z}, {widthAt(0), widthAt(4)}, {widthAt(1), widthAt(5)}};
}

SeaSummary CompiledSea::summary(double cell, glm::dvec3 zero) const {
  const auto& [low, high] = layout_.domain;
  const auto& widths = layout_.zoneWidths;
  const vec3 lower = low + vec3(widths[0], 0, widths[4]);
  const vec3 upper = max(high - vec3(widths[1], 0, widths[5]), lower);
  const vec3 shares = (upper - lower) / (high - low);
  SeaSummary found{toPublic(glm::dvec3(lower) * cell + zero), toPublic(glm::dvec3(upper) * cell + zero),
                   shares.x * shares.z};
  for (const double wavelength : state_.wavelengths()) found.wavelengths.push_back(wavelength * cell);
  return found;
}

std::vector<std::string> CompiledSea::warnings(const Scene& scene) const {
  constexpr double fewestCells = 30;
  const double cell = scene.domain.cell;
  std::vector<std::string> found;
  for (std::size_t index = 0; const double wavelength : state_.wavelengths()) {
    if (wavelength > 0 && wavelength < fewestCells)
      found.push_back(
          fmt::format("sea.wave[{}] is {:.3g} m long, which is {:.0f} cells: too coarse to carry it far, or "
                      "to push on solids as it should; "
                      "lower domain.cell to {:.2g} or less",
                      index, wavelength * cell, wavelength, wavelength * cell / (fewestCells + 2)));
    ++index;
  }
  const double crest = state_.level() + state_.reach(Band::simulated, Band::displaced);
  if (crest > layout_.domain.high.y)
    found.push_back(fmt::format(
        "the sea's crests may reach {:.3g} m above the domain's top, which flattens them; raise domain.size",
        (crest - layout_.domain.high.y) * cell));
  if (state_.level() - state_.reach(Band::simulated, Band::simulated) < layout_.domain.low.y &&
      (layout_.sides >> int(Side::minusY) & 1) != 0)
    found.emplace_back(
        "the sea's troughs may reach below the domain's floor, where nothing is simulated; make the domain "
        "deeper");
  return found;
}

}  // namespace meniscus
