#include "sim/sea_layout.h"

#include <algorithm>

#include "geometry/domain_bounds.h"
#include "grid/grid.h"
#include "rigid/mass_properties.h"
#include "scene/sea_checks.h"

namespace meniscus {
namespace {

/// With a zone of this many wavelengths, under 1 % of a wave's height comes back.
constexpr float wavelengthsPerZone = 1.5f;
constexpr float narrowestZone = 4;

float levelSizeOf(const Bounds& bounds) {
  return max(bounds.high.x - bounds.low.x, bounds.high.z - bounds.low.z);
}

/// Through the water, in metres a second.
double topSpeedOf(const Solid& solid, glm::dvec3 current) {
  double speed = solid.keyframes.size() < 2 ? length(toVector(solid.velocity) - current) : 0;
  glm::dvec3 position = toVector(solid.shape.position);
  for (std::size_t key = 0; key < solid.keyframes.size(); ++key) {
    const glm::dvec3 before = position;
    if (solid.keyframes[key].position) position = toVector(*solid.keyframes[key].position);
    if (key > 0)
      speed = std::max(
          speed, length((position - before) / (solid.keyframes[key].time - solid.keyframes[key - 1].time) -
                        current));
  }
  return speed;
}

/// The longest waves of any strength that leave the scene. A body sends out those of its own size and speed,
/// and scatters the sea's unless they are over ten times as long as it is.
float scatteredWavelength(const Scene& scene, const SeaState& sea, const std::vector<Bounds>& things) {
  const float incident = sea.wavelengths().empty() ? 0 : float(std::ranges::max(sea.wavelengths()));
  float size = 0;
  for (const Bounds& thing : things) size = max(size, levelSizeOf(thing));
  if (size == 0) return incident > 0 ? incident : float(SeaState::shortestSimulated);

  double speed = 0;
  for (const Solid& solid : scene.solids)
    speed = std::max(speed, topSpeedOf(solid, toVector(scene.sea->current)) / scene.domain.cell);
  const auto wake = float(2 * pi * speed * speed / sea.basin().gravity);
  return max(min(incident, 10 * size), clamp(wake, incident > 0 ? 0 : 2 * size, 4 * size));
}

/// It takes no more than a share of the domain, and keeps clear of whatever does not reach that side itself.
float widthOfZone(float wanted, int side, const SeaLayout& layout, const std::vector<Bounds>& things) {
  const int axis = side / 2;
  const auto& [low, high] = layout.domain;
  const float room = (high[axis] - low[axis]) * ((layout.sides >> (side ^ 1) & 1) != 0 ? 0.25f : 0.4f);
  float width = min(max(wanted, narrowestZone), room);
  for (const Bounds& thing : things) {
    const float gap = side % 2 == 0 ? thing.low[axis] - low[axis] : high[axis] - thing.high[axis];
    if (gap > 0) width = min(width, max(gap, narrowestZone));
  }
  return width;
}

bool sinks(const Solid& solid, const Scene& scene) {
  const double cell = scene.domain.cell;
  const MassProperties even = massPropertiesOf(solid.shape, cell, 1);
  return massPropertiesOf(solid, even, cell, scene.liquid.density).mass > 0.9 * even.mass ||
         solid.thrust.y < 0;
}

/// The lowest that anything in the scene is, or may plunge to.
float lowestActivity(const Scene& scene, const SeaState& sea, const ShapeSet& solids, const ShapeSet& fills) {
  const auto readsDepths = [](const Probe& probe) {
    return probe.kind == ProbeKind::volume || probe.kind == ProbeKind::wall;
  };
  if (!scene.drains.empty() || !scene.forces.empty() || !scene.emitters.empty() ||
      std::ranges::any_of(scene.probes, readsDepths))
    return -farAway;
  const auto inCells = [&](double metres) { return float(metres / scene.domain.cell); };
  const auto trough = float(sea.level() - sea.reach(Band::simulated, Band::simulated));
  // What falls in goes about as deep as its top was high.
  const auto plungeOf = [&](const Bounds& bounds) {
    return min(bounds.low.y, trough - (bounds.high.y - float(sea.level())));
  };

  float lowest = trough;
  for (const PlacedShape& fill : fills.poses()) lowest = min(lowest, plungeOf(fill.bounds));
  for (const Probe& probe : scene.probes) {
    if (probe.kind == ProbeKind::pressure || probe.kind == ProbeKind::velocity)
      lowest = min(lowest, inCells(probe.shape.position.y) + (probe.parent.empty() ? 0 : trough));
  }
  for (uint index = 0; const Solid& solid : scene.solids) {
    const Bounds bounds = solids.bounds(index++);
    if (solid.decor) continue;
    if (isFree(solid) && sinks(solid, scene)) return -farAway;
    lowest = min(lowest, isFree(solid) ? min(plungeOf(bounds), trough - (bounds.high.y - bounds.low.y))
                                       : bounds.low.y);
    for (const Keyframe& key : solid.keyframes) {
      const float turning = key.rotation ? distance(bounds.low, bounds.high) / 2 : 0;
      lowest = min(lowest, inCells(key.position.value_or(solid.shape.position).y) -
                               (bounds.high.y - bounds.low.y) - turning);
    }
  }
  return lowest;
}

/// Waves hardly feel a floor that is half their length down. A flume keeps its own, with its friction.
void raiseFloor(SeaLayout& layout, const SeaState& sea, float lowest, float wavelength) {
  constexpr float leastClearance = 12;
  constexpr float deep = 64;
  const auto level = float(sea.level());
  float& floor = layout.domain.low.y;
  const float raised = tileSide * std::floor((lowest - max(wavelength / 2, leastClearance)) / tileSide);
  if (level - floor > max(deep, 3 * (level - raised))) floor = raised;
  if (sea.basin().depth > level - floor + 0.01f) layout.sides |= 1u << uint(Side::minusY);
}

}  // namespace

SeaLayout layOutSea(const Scene& scene, const SeaState& sea, const ShapeSet& solids, const ShapeSet& fills) {
  const double cell = scene.domain.cell;
  SeaLayout layout{.domain = boundsOf(scene.domain), .isRiver = !scene.sea->levels.empty()};
  layout.levels.fill(float(sea.level()));
  const std::vector<Side> sides = sidesOfSea(scene);
  for (std::size_t place = 0; place < sides.size(); ++place) {
    const int side = int(sides[place]);
    layout.sides |= 1u << side;
    if (layout.isRiver) layout.levels[side] = float(scene.sea->levels[place] / cell);
    if (side % 2 == 1)
      layout.domain.high[side / 2] = ceil(layout.domain.high[side / 2]);  // Flow passes whole faces.
  }

  std::vector<Bounds> things;
  for (const ShapeSet* shapes : {&solids, &fills}) {
    for (const PlacedShape& shape : shapes->poses()) {
      if (boundsOverlap(shape.bounds, layout.domain))
        things.push_back(
            {max(shape.bounds.low, layout.domain.low), min(shape.bounds.high, layout.domain.high)});
    }
  }
  const float wavelength = scatteredWavelength(scene, sea, things);
  // A zone would slow a river's sides in finding their flow.
  const bool hasZones = !layout.isRiver || !sea.wavelengths().empty();
  for (const Side side : sides) {
    layout.zoneWidths[int(side)] =
        scene.sea->zone ? float(*scene.sea->zone / cell)
        : hasZones      ? widthOfZone(wavelengthsPerZone * wavelength, int(side), layout, things)
                        : 0;
  }

  const float longestInDomain = min(wavelength, levelSizeOf(layout.domain) / 2);
  raiseFloor(layout, sea, layout.isRiver ? -farAway : lowestActivity(scene, sea, solids, fills),
             longestInDomain);
  return layout;
}

}  // namespace meniscus
