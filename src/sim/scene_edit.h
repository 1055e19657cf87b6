#pragma once

#include <algorithm>
#include <limits>

#include "geometry/origins.h"
#include "rigid/bodies.h"

namespace meniscus {

/// What liquid a world may hold, from sources that its scene may no longer have.
struct LiquidHistory {
  /// Of a source; empty for the liquid's own.
  void note(const std::optional<double>& viscosity) {
    hasUsual |= !viscosity;
    least = std::min(least, viscosity.value_or(least));
    most = std::max(most, viscosity.value_or(most));
  }
  void noteSourcesOf(const Scene& scene) {
    for (const Fill& fill : scene.fills) note(fill.viscosity);
    for (const Emitter& emitter : scene.emitters) note(emitter.viscosity);
    if (scene.start) note(std::nullopt);
  }
  std::ranges::min_max_result<double> viscosities(double usual) const {
    if (hasUsual || least > most) return {std::min(least, usual), std::max(most, usual)};
    return {least, most};
  }

  double least = std::numeric_limits<double>::infinity();  ///< Of the viscosities that sources gave.
  double most = 0;
  bool hasUsual = false;
  std::uint64_t addedParticles = 0;
};

/// A valid scene, with its planes last, that is to take the place of a world's.
struct SceneEdit {
  Scene scene;
  LiquidHistory history;
  Origins solids;
  Origins emitters;
  bool reachesBodies = true;                           ///< Otherwise only emitters, drains and forces differ.
  const std::vector<CompiledJoint>* joints = nullptr;  ///< As for Bodies::assign.
};

}  // namespace meniscus
