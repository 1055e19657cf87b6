// Particles brought to the host.
#pragma once

#include "liquid/particles/particle_store.h"
#include "meniscus/world.h"

namespace meniscus {

/// Positions, velocities and the ids' low words. Lengths are multiplied by `scale`.
ParticleSnapshot takeSnapshot(Device& device, const ParticleStore& particles, float scale);
ParticleSnapshot takeSnapshot(Device& device, const Particles& view, uint count, float scale);

/// With every field, for cells of `cell` metres.
ParticleSnapshot takeWholeSnapshot(Device& device, const ParticleStore& particles, float cell);

/// Sixteen hexadecimal digits.
std::string hashOf(const ParticleSnapshot& snapshot);

}  // namespace meniscus
