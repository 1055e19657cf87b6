#pragma once

#include "geometry/shape_set.h"
#include "liquid/sea/sea_layout.h"
#include "meniscus/world.h"
#include "sea/seam.h"
#include "sea/wave_set.h"

namespace meniscus {

/// A scene's sea in cells: its waves, and the zones and the depth that suit what is in it. It cannot be
/// moved.
class CompiledSea {
 public:
  /// The domain moves by whole bricks of the surface.
  static constexpr float stride = 4;

  /// `solids` and `fills` are the scene's, as they stand at time 0.
  CompiledSea(Device& device, const Scene& scene, const ShapeSet& solids, const ShapeSet& fills);
  CompiledSea(const CompiledSea&) = delete;
  CompiledSea& operator=(const CompiledSea&) = delete;

  const SeaState& state() const { return state_; }
  const SeaLayout& layout() const { return layout_; }
  const Waves& firstWaves() const { return firstWaves_; }

  /// The solid that the domain goes with.
  std::optional<uint> followed() const { return followed_; }
  /// Again, once the solids have been edited.
  void findFollowed(const Scene& scene);
  /// The part of a solid's travel that the domain makes too.
  glm::dvec3 followedPartOf(glm::dvec3 travel) const { return travel * followedAxes_; }

  /// Once the followed solid has made that `travel`, and the domain is at `domain`.
  Seam seam(glm::dvec3 travel, const Bounds& domain) const;

  /// `zero` is where the scene's zero is, in metres.
  SeaSummary summary(double cell, glm::dvec3 zero) const;
  std::vector<std::string> warnings(const Scene& scene) const;

 private:
  SeaState state_;
  SeaLayout layout_;
  WaveSet waves_;
  Waves firstWaves_;
  std::optional<uint> followed_;
  glm::dvec3 followedAxes_;
};

}  // namespace meniscus
