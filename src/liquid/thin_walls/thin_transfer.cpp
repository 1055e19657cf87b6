#include "liquid/thin_walls/thin_transfer.h"

#include "liquid/thin_walls/thin_density_kernels.h"
#include "liquid/thin_walls/thin_g2p_kernels.h"

namespace meniscus {

ThinTransfer::ThinTransfer(Device& device, const Colliders& colliders, const RowSet& active, uint capacity)
    : device_(&device),
      colliders_(&colliders),
      active_(&active),
      particleHomes_(device.allocate<uint>(capacity)),
      cellHomes_(device.allocate<uint>(std::size_t{3} * active.grid().fieldSize)) {}

ParticleHomes ThinTransfer::homes() const {
  const std::size_t field = cellHomes_.size() / 3;
  return {particleHomes_, cellHomes_, cellHomes_.from(field), cellHomes_.from(2 * field)};
}

void ThinTransfer::correctP2g(const P2gArgs& transfer, Floats fraction) const {
  device_->run(FindHomesArgs{.cut = colliders_->cut(),
                             .particles = transfer.particles,
                             .bins = transfer.bins,
                             .rows = active_->rows(),
                             .homes = homes()},
               active_->cellCount());
  device_->run(SeparateSidesArgs{.cut = colliders_->cut(),
                                 .transfer = transfer,
                                 .activeRows = active_->marks(),
                                 .homes = homes(),
                                 .fraction = fraction},
               active_->cellCount());
  device_->run(TallyHiddenWeightsArgs{.cut = colliders_->cut(),
                                      .particles = transfer.particles,
                                      .bins = transfer.bins,
                                      .rows = active_->rows(),
                                      .homes = homes(),
                                      .fraction = fraction},
               active_->cellCount());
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
