// Particles brought to the host.
#pragma once

#include "liquid/particles/particle_store.h"
#include "meniscus/world.h"

namespace meniscus {

/// Lengths are multiplied by `scale`.
ParticleSnapshot takeSnapshot(Device& device, const ParticleStore& particles, float scale);
ParticleSnapshot takeSnapshot(Device& device, const Particles& view, uint count, float scale);

/// Of the particles with these ids, in the cube of `cell`'s unit.
std::vector<float> volumesOf(Device& device, const Shares& shares, const std::vector<uint>& ids, float cell);

/// Sixteen hexadecimal digits.
std::string hashOf(const ParticleSnapshot& snapshot);

}  // namespace meniscus
