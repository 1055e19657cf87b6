#include "liquid/boundary/particle_collisions.h"

#include <numeric>

#include "liquid/boundary/collision_kernels.h"

namespace meniscus {

// The order has a spare entry: lavapipe 26 reads the one past the end for an empty group, and follows it.
ParticleCollisions::ParticleCollisions(Device& device, const Colliders& colliders)
    : device_(&device), colliders_(&colliders), sweepOrder_(device.allocate<uint>(colliders.count() + 1)) {
  device.upload(sweepOrder_.from(0), sweepOrder());
}

std::vector<uint> ParticleCollisions::sweepOrder() const {
  std::vector<uint> order(colliders_->count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](uint id) {
    return colliders_->hasMoved(id) ? colliders_->motions()[id].inverseMass : -1;
  });
  return order;
}

void ParticleCollisions::resolve(const Particles& before, const Particles& after, Count count) const {
  if (colliders_->count() == 0) return;
  CollideParticlesArgs args{
      .cut = colliders_->cut(), .before = before, .after = after, .sweepOrder = sweepOrder_};
  if (colliders_->anyMoves()) {
    const std::vector<uint> order = sweepOrder();
    for (; args.movedCount < order.size() && colliders_->hasMoved(order[args.movedCount]); ++args.movedCount)
      args.solidTravel = max(args.solidTravel, colliders_->furthestTravel(order[args.movedCount]));
    device_->upload(sweepOrder_.from(0), order);
  }
  device_->run(args, count);
}

}  // namespace meniscus
