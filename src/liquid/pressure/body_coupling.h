// What pressure does to solids, and free bodies to the pressure.
//
// The grid's wrench J p (body_coupling_kernels.h) is implicit, and so stable, but it jumps as a body's sides
// pass cell centres. The true wrench F (surfel_load_kernels.h) is smooth, but explicit. So a free body moves
// by
//
//   (M + L) ΔV / Δt = load + J p + C,   with the deferred correction   C = F − J p.
//
// L is the inertia of the layer of liquid between its surface and the centres that F was read from. The
// pressure is solved with the last step's C and L, those are found anew, and it is solved again from that
// answer.
#pragma once

#include <span>

#include "geometry/free_body.h"
#include "linear/poisson.h"
#include "liquid/boundary/wrench_sums.h"
#include "liquid/pressure/shared_surfels.h"

namespace meniscus {

struct PressureField;
struct SurfelBatch;
struct SurfelLoad;

class BodyCoupling {
 public:
  /// `colliders` must outlive this.
  BodyCoupling(Device& device, Colliders& colliders);

  /// Before the first step, and after solids have come or gone.
  void followColliders();

  /// Adds to the right side the flux of liquid that slides along thin walls.
  void addSlipFlux(const Equation& equation, Count cells, Floats velocity, Floats fraction,
                   std::span<const FreeBody> bodies, float kickDuration);
  /// Adds the colliders' flux to the right side, and returns the free bodies' term of the matrix, which may
  /// be empty.
  ExtraTerm couple(const Equation& equation, Count cells, std::span<const FreeBody> bodies,
                   float kickDuration);
  /// Renews C and L from a solve. True if they have changed enough to solve again. With free bodies, it waits
  /// for the device.
  bool renew(const PressureField& field, Floats velocity, std::span<FreeBody> bodies, float kickDuration);
  /// Gives the free bodies the motions that the last solve leaves them.
  void applyPressure(Floats pressure, std::span<const FreeBody> bodies, float kickDuration);

  /// Of the last step's pressure on each collider that has surfels, about its motion's centre.
  std::vector<SpatialVector> wrenches(const PressureField& field, Floats velocity) const;

 private:
  void sumGridWrenches(Floats pressure) const;
  /// Before this step's forces. They last until the next sum of grid wrenches.
  SolidMotions unforcedMotions(std::span<const FreeBody> bodies) const;
  void sumSurfelLoads(const PressureField& field, Floats velocity, std::span<const FreeBody> bodies) const;

  Device* device_;
  Colliders* colliders_;
  bool isOnCpu_;
  WrenchSums gridWrenches_;
  mutable SharedSurfels sharedSurfels_;
  Buffer<SolidMotion> responses_;
  Buffer<Surfel> surfels_;
  uint surfelCount_ = 0;
  Buffer<SurfelBatch> batches_;
  Buffer<uint> batchStarts_;
  Buffer<SurfelLoad> surfelTallies_;
  Buffer<SurfelLoad> surfelLoads_;
  std::vector<FreeBody> pushedBodies_;  ///< As `applyPressure` found them.
  float pushDuration_ = 0;
};

}  // namespace meniscus
