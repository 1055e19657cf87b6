// Particles brought to the host.
#pragma once

#include "liquid/particles/particle_store.h"
#include "meniscus/world.h"
#include "sim/compiled_scene.h"

namespace meniscus {

/// Positions, velocities and the ids' low words. Lengths are multiplied by `scale`.
ParticleSnapshot takeSnapshot(Device& device, const ParticleStore& particles, float scale);
ParticleSnapshot takeSnapshot(Device& device, const Particles& view, uint count, float scale);

/// With every field, and placed as in the scene that was given.
ParticleSnapshot takeWholeSnapshot(Device& device, const ParticleStore& particles,
                                   const CompiledScene& compiled);

/// In metres, as in the scene that was given.
std::vector<std::array<double, 3>> givenPositionsOf(Device& device, const Particles& view, uint count,
                                                    const CompiledScene& compiled);

std::vector<std::array<float, 3>> rounded(const std::vector<std::array<double, 3>>& positions);

/// Sixteen hexadecimal digits, of the particles of all ranks in the order of their tiles.
std::string hashOf(Device& device, const ParticleStore& particles);

}  // namespace meniscus
