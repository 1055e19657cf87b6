// Particles brought to the host.
#pragma once

#include "liquid/particle_store.h"
#include "meniscus/world.h"

namespace meniscus {

/// Lengths are multiplied by `scale`.
ParticleSnapshot takeSnapshot(Device& device, const ParticleStore& particles, float scale);
ParticleSnapshot takeSnapshot(Device& device, const Particles& view, uint count, float scale);

/// Sixteen hexadecimal digits.
std::string hashOf(const ParticleSnapshot& snapshot);

}  // namespace meniscus
