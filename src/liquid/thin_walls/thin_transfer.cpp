#include "liquid/thin_walls/thin_transfer.h"

#include "liquid/particles/ghost_particles.h"
#include "liquid/thin_walls/thin_density_kernels.h"
#include "liquid/thin_walls/thin_g2p_kernels.h"

namespace meniscus {

ThinTransfer::ThinTransfer(Device& device, const Colliders& colliders, const RowSet& active)
    : device_(&device),
      colliders_(&colliders),
      active_(&active),
      cellHomes_(active.tiles().allocateField(3)) {}

ParticleHomes ThinTransfer::homes() const {
  return {particleHomes_, cellHomes_, cellHomes_.words(1), cellHomes_.words(2)};
}

void ThinTransfer::correctP2g(const P2gArgs& transfer, Floats fraction, const GhostParticles& ghosts) {
  device_->reserve(particleHomes_, transfer.particles.stride);
  device_->run(FindHomesArgs{.cut = colliders_->cut(),
                             .particles = transfer.particles,
                             .bins = transfer.bins,
                             .rows = active_->rows(),
                             .homes = homes()},
               active_->cellCount());
  Halo& halo = active_->halo();
  ghosts.share(particleHomes_);
  halo.share(homes().ofCell, 1, 2);
  halo.shareByTile(active_->marks(), rowOf(tileCells));
  device_->run(SeparateSidesArgs{.cut = colliders_->cut(),
                                 .transfer = transfer,
                                 .activeRows = active_->marks(),
                                 .homes = homes(),
                                 .fraction = fraction},
               active_->cellCount());
  halo.clearByTile(active_->marks(), rowOf(tileCells));  // Or the next step would take them for new ones.
  halo.share(fraction, 1, 1);
  const Uints hidden = homes().hiddenOfParticles;  // And then of the sites.
  halo.clearGhosts(hidden, 2);
  device_->run(TallyHiddenWeightsArgs{.cut = colliders_->cut(),
                                      .particles = transfer.particles,
                                      .bins = transfer.bins,
                                      .rows = active_->rows(),
                                      .homes = homes(),
                                      .fraction = fraction},
               active_->cellCount());
  halo.collect(hidden, 2, 1, addWords);
  halo.share(hidden, 2, 1);
}

void ThinTransfer::correctExtrapolation(Floats before, Floats after, int components) const {
  device_->run(ExtrapolateOwnSideArgs{.cut = colliders_->cut(),
                                      .rows = active_->rows(),
                                      .before = before,
                                      .after = after,
                                      .components = components},
               active_->cellCount());
}

void ThinTransfer::correctG2p(const G2pArgs& transfer, const Bins& bins, Floats released) const {
  device_->run(G2pOwnSideArgs{.cut = colliders_->cut(),
                              .transfer = transfer,
                              .bins = bins,
                              .rows = active_->rows(),
                              .homes = homes(),
                              .released = released},
               active_->cellCount());
}

}  // namespace meniscus
