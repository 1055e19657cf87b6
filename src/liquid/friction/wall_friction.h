#pragma once

#include "grid/row_set.h"
#include "liquid/boundary/wrench_sums.h"
#include "liquid/particles/particle_store.h"
#include "liquid/step_state.h"

namespace meniscus {

struct WallFlow;

/// On the rows that particles reach.
struct FrictionFields {
  Floats fraction;
  Floats pressure;
  Floats velocity;
  Floats change;   ///< Of the velocity, for FLIP; or null.
  Floats scratch;  ///< Three components, zeroed.
};

/// The law of the wall on the floor and on solids; see wall_law_kernels.h.
class WallFriction {
 public:
  /// `colliders` must outlive this. `viscosity` is the liquid's own, in cells²/s, however small.
  WallFriction(Device& device, Colliders& colliders, StepLengths step, float viscosity, float floorRoughness);

  /// Brakes the projected flow, and gives free bodies what it takes.  With free
  /// bodies, it waits for the device.
  void apply(const RowSet& active, const FrictionFields& fields, const ParticleStore& particles,
             std::span<const FreeBody> bodies);
  /// What each solid would take from this flow in a step.
  std::vector<SpatialVector> impulses(Floats fraction, Floats velocity) const;

 private:
  WallFlow flowOf(Floats fraction, Floats velocity) const;
  void sumImpulses(const WallFlow& flow) const;

  Device* device_;
  Colliders* colliders_;
  StepLengths step_;
  float viscosity_;
  float floorRoughness_;
  WrenchSums sums_;
};

}  // namespace meniscus
