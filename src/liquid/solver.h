// The incompressible liquid, in cell units. docs/methods.md gives the method and its limits.
//
// Time is leapfrog: positions belong to the ends of steps and velocities to their middles, so the first
// kick is half a step long. Between steps the particles are sorted and already transferred to the grid.
#pragma once

#include "liquid/conjugate_gradient.h"
#include "liquid/cut_cells.h"
#include "liquid/particle_store.h"
#include "meniscus/scene.h"

namespace meniscus {

struct SolverSettings {
  Container container;
  vec3 gravity{0};
  Transfer transfer = Transfer::apic;
  float flipRatio = 0.95f;
  float pressureTolerance = 1e-3f;
};

class Solver {
 public:
  /// The caller writes `particles().moved()`, and then calls `gather`.
  Solver(Device& device, const SolverSettings& settings, uint particleCount);

  SolveResult step(float duration);

  /// The stages of a step, which tests also run one by one.
  SolveResult project(float kickDuration);
  void extrapolate(float kickDuration);
  void moveParticles(float duration, float kickDuration);
  void gather();

  const SolverSettings& settings() const { return settings_; }
  const Grid& grid() const { return reached_.grid(); }
  const ParticleStore& particles() const { return particles_; }
  const CutCells& cutCells() const { return cutCells_; }
  const RowSet& reachedRows() const { return reached_; }

  /// The liquid's share of the open space around each cell.
  Floats fraction() const;
  /// The particles' velocity on the faces, before gravity and pressure.
  Floats transferredVelocity() const;
  /// What particles read, after `extrapolate`.
  Floats velocity() const;
  /// Of the last step.
  Floats pressure() const { return pressureSolver_.unknown(); }
  Equation pressureEquation() const { return pressureSolver_.multigrid().finest(); }

 private:
  bool isFlip() const { return settings_.transfer == Transfer::flip; }
  uint flowComponents() const { return isFlip() ? 6 : 3; }
  Floats looseVelocity() const;

  Device* device_;
  SolverSettings settings_;
  ParticleStore particles_;
  RowSet reached_;
  CutCells cutCells_;
  Buffer<float> faceSums_;
  ConjugateGradient pressureSolver_;
  float lastDuration_ = 0;
};

}  // namespace meniscus
