// The incompressible liquid, in cell units. docs/methods.md gives the method and its limits.
//
// Between steps the particles are sorted and already transferred to the grid. A step is `project`,
// `extrapolate`, `moveParticles` and `gather`; the world puts its solids and sources between them.
#pragma once

#include "liquid/particles/particle_store.h"
#include "liquid/pressure/projection.h"
#include "meniscus/scene.h"

namespace meniscus {

struct SolverSettings {
  vec3 extent{0};
  uint openSides = 0;  ///< A bit for each Side.
  vec3 gravity{0};
  Transfer transfer = Transfer::apic;
  float flipRatio = 0.95f;
  float pressureTolerance = 1e-3f;
  Cohesion cohesion;
  uint capacity = 0;  ///< Particles.
  std::vector<ColliderSettings> solids;
  bool hasInlets = false;
  Shares shares{};
  /// Leaves alone the part of the domain that liquid has not come near, at the price of a wait in each step.
  bool followsLiquid = false;
};

/// Time is leapfrog: positions belong to the ends of steps and velocities to their middles. So forces
/// act from the middle of the last step to the middle of this one, and for half a step at the start.
struct Step {
  float duration = 0;
  float kickDuration = 0;
};

class Solver {
 public:
  /// The caller appends particles, and then calls `gather`.
  Solver(Device& device, const SolverSettings& settings, const ShapeSet& solids);

  Step beginStep(float duration);
  /// Viscous liquid hangs from `inlets`.
  SolveResult project(Step step, const std::vector<Inlet>& inlets = {});
  void extrapolate(Step step);
  /// Solids must be in their poses of the step's end.
  void moveParticles(Step step);
  void gather();

  /// Between steps. Whatever a step leaves for the next must be saved, in saved_state.cpp.
  void save(Record& record, Saved saved) const;
  /// Solids must be in their saved poses.
  void restore(const Record& record);

  const SolverSettings& settings() const { return settings_; }
  /// With `followsLiquid` it is a strip of the domain, which `gather` may change. Fields keep their size.
  const Grid& grid() const { return active_.grid(); }
  const Container& container() const { return colliders_.cut().container; }
  const RowSet& activeRows() const { return active_; }
  const Projection& projection() const { return projection_; }
  const ParticleStore& particles() const { return particles_; }
  ParticleStore& particles() { return particles_; }
  const Colliders& colliders() const { return colliders_; }
  Colliders& colliders() { return colliders_; }

  /// The liquid's share of the open space around each cell.
  Floats fraction() const;
  /// The particles' velocity on the faces, before gravity and pressure.
  Floats transferredVelocity() const;
  /// What particles read, after `extrapolate`.
  Floats velocity() const;
  /// Its change in this step, for FLIP; else null.
  Floats velocityChange() const;

 private:
  bool isApic() const { return settings_.transfer == Transfer::apic; }
  bool isFlip() const { return settings_.transfer == Transfer::flip; }
  uint flowComponents() const { return isFlip() ? 6 : 3; }

  bool correctsBoundaryFraction() const;

  Grid wholeGrid() const;
  void followLiquid();
  void layOut(int lowX, int endX);
  void p2g();
  Floats shift() const;
  Floats extrapolatedVelocity() const;
  /// The fraction that places the surface; see boundary_fraction_kernels.h.
  Floats correctedFraction() const;
  void correctBoundaryFraction();

  Device* device_;
  SolverSettings settings_;
  ParticleStore particles_;
  RowSet active_;
  Colliders colliders_;
  /// Holds the sums of `gather`, and from `project` to `moveParticles` the shift and the loose velocity.
  /// Each finds it zeroed.
  Buffer<float> workspace_;
  Buffer<vec2> tiles_;  ///< On a GPU.
  Projection projection_;
  float lastDuration_ = 0;
  bool hasChosenStrip_ = false;
};

}  // namespace meniscus
