#pragma once

#include "linear/pcg.h"
#include "liquid/boundary/wrench_sums.h"
#include "liquid/viscosity/viscous_system.h"

namespace meniscus {

class Record;
struct TiedFaces;
struct ViscousBody;

/// What viscosity does to solids, and free bodies' part in its solve; see viscous_body_kernels.h.
class ViscousCoupling {
 public:
  /// `colliders` must outlive this.
  ViscousCoupling(Device& device, Colliders& colliders);

  /// Before the system is built. `diffusion` is the greatest viscosity times the step's kick.
  void begin(const ViscousSystem& system, Count cells, Floats ties, std::span<const FreeBody> bodies,
             float diffusion);
  bool anyIsFree() const { return anyIsFree_; }

  /// Each follows the pass of PcgSystem that has its name; but `moveFaces` comes before `applyMatrix`.
  void start(Floats flow, Floats products) const;
  void takeGuess(Floats products) const;
  void precondition(Floats products) const;
  void updateDirection(Quotient beta) const;
  void moveFaces() const;
  void applyMatrix(Floats products) const;
  void advance(const LineSearch& search, Floats products) const;

  /// After it, with the stress of the new `flow`: adds viscosity to the free bodies' loads, for which it
  /// waits.
  void finish(Floats flow, std::span<FreeBody> bodies, float kickDuration);
  /// On each solid in the last step. Waits for the device.
  std::vector<SpatialVector> wrenches() const;

  /// The last answer, from which the next solve starts.
  void save(Record& record) const;
  void restore(const Record& record);

 private:
  TiedFaces faces() const;
  void tally(Floats velocity, bool isDirection) const;
  void runPass(uint pass, Floats products, const LineSearch& search = {}) const;

  Device* device_;
  Colliders* colliders_;
  WrenchSums impulses_;
  Buffer<ViscousBody> bodies_;
  std::vector<Wrench> changes_;
  std::vector<SpatialVector> kicks_;  ///< What forces and the first projection have added to the twists.
  ViscousSystem system_{};
  Count cells_ = 0;
  Floats ties_;
  float diffusion_ = 0;
  float kickDuration_ = 1;
  bool anyIsFree_ = false;
};

}  // namespace meniscus
