#pragma once

#include "grid/bins.h"
#include "grid/row_set.h"
#include "liquid/boundary/colliders.h"
#include "liquid/thin_walls/particle_homes.h"

namespace meniscus {

class GhostParticles;
struct G2pArgs;
struct P2gArgs;

/// Keeps the transfers and the extrapolation to their own side of thin walls. Each call corrects the ordinary
/// pass that has just run.
class ThinTransfer {
 public:
  /// `colliders` and `active` must outlive this.
  ThinTransfer(Device& device, const Colliders& colliders, const RowSet& active);

  ParticleHomes homes() const;

  /// Once the fraction is measured, and before the sums are normalised.
  void correctP2g(const P2gArgs& transfer, Floats fraction, const GhostParticles& ghosts);
  void correctExtrapolation(Floats before, Floats after, int components) const;
  void correctG2p(const G2pArgs& transfer, const Bins& bins, Floats released) const;

 private:
  Device* device_;
  const Colliders* colliders_;
  const RowSet* active_;
  Buffer<uint> particleHomes_;
  TileArray cellHomes_;
};

}  // namespace meniscus
