#pragma once

#include "liquid/boundary/colliders.h"
#include "liquid/particles/particles.h"

namespace meniscus {

/// Keeps particles out of the colliders; collision_kernels.h gives the method.
class ParticleCollisions {
 public:
  /// `colliders` must outlive this.
  ParticleCollisions(Device& device, const Colliders& colliders);

  /// Corrects the moves from `before` to `after`, once the shapes have moved and before the cells are cut
  /// again.
  void resolve(const Particles& before, const Particles& after, Count count) const;

 private:
  /// Those that yield most easily come first: free bodies by their mass, keyframed ones, and then all at
  /// rest.
  std::vector<uint> sweepOrder() const;

  Device* device_;
  const Colliders* colliders_;
  Buffer<uint> sweepOrder_;
};

}  // namespace meniscus
