#pragma once

#include "liquid/solver.h"

namespace meniscus {

/// Sums over particles, of which a whole one has unit mass.
struct Motion {
  double kineticEnergy = 0;
  double potentialEnergy = 0;
};

/// Measures a solver, in its units. Each reading waits for the device, and is of all ranks.
class Probes {
 public:
  Probes(Device& device, const Solver& solver);

  double topSpeed() const { return solver_->particles().topSpeeds().ofAll; }
  Motion motion();
  /// Summed over the particles, in the ledger's units.
  std::uint64_t storedVolume();
  double depthAt(vec3 point);
  double pressureAt(vec3 point);
  /// Empty in air.
  std::optional<vec3> velocityAt(vec3 point);
  /// Of the pressure on one of the domain's walls, outward.
  double forceOn(Side side);
  /// The largest x of the longest unbroken stretch of wet floor, or the domain's low side.
  double front();
  double volumeIn(const Shapes& shapes, uint shape);

 private:
  uint tallyCount() const;
  Floats valuesFor(std::size_t count);
  bool owns(vec3 point) const { return solver_->tiles().owns(tileOf(ivec3(floor(point)))); }

  Device* device_;
  const Solver* solver_;
  Buffer<float> values_;
};

}  // namespace meniscus
