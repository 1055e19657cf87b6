#pragma once

#include "linear/poisson.h"
#include "liquid/boundary/colliders.h"

namespace meniscus {

struct Wrench;

/// What pressure does to the colliders; body_coupling_kernels.h gives the method.
class BodyCoupling {
 public:
  /// `colliders` must outlive this.
  BodyCoupling(Device& device, Colliders& colliders);

  /// The free bodies' term of the pressure equation; empty if there are none.
  ExtraTerm matrixTerm(const Laplacian& matrix, Count cells) const;
  /// Changes the free bodies' motions. With any, it waits for the device.
  void applyPressure(Floats pressure, float kickDuration);
  /// The force of the last step's pressure on each collider.
  std::vector<vec3> forces(Floats pressure) const;

 private:
  bool anyIsFree() const;
  void chooseRegions(bool freeOnly) const;
  void sumWrenches(Floats pressure) const;

  Device* device_;
  Colliders* colliders_;
  Buffer<CellRegion> regions_;
  Buffer<Wrench> tallies_;
  Buffer<Wrench> wrenches_;
};

}  // namespace meniscus
