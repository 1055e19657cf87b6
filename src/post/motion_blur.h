#pragma once

#include <optional>

#include "grid/tile_finder.h"
#include "liquid/particles/particle_store.h"
#include "render/camera/cell_velocities.h"
#include "surface/surface_field.h"

namespace meniscus {

/// How the liquid moves at this instant.
class LiquidMotion {
 public:
  /// `particles` must outlive this.
  LiquidMotion(Device& device, const ParticleStore& particles);

  /// Whenever the particles have changed.
  void update();
  CellVelocities cellVelocities() const { return {particles_->bins(), velocities_}; }

  /// `present` as it would be after `seconds`, which may be negative. It holds until the next call.
  Field drift(const Field& present, const Bounds& domain, float seconds);

 private:
  Device* device_;
  const ParticleStore* particles_;

  Buffer<vec3> velocities_;

  // Made for the first drift.
  std::optional<TileFinder> tiles_;
  Buffer<uint> arrivals_;
  std::optional<SurfaceField> drifted_;
};

}  // namespace meniscus
