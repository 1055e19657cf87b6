#include "sim/snapshot.h"

#include <fmt/core.h>

#include <bit>

namespace meniscus {

ParticleSnapshot takeSnapshot(Device& device, const ParticleStore& particles, float scale) {
  return takeSnapshot(device, particles.sorted(), particles.count(), scale);
}

ParticleSnapshot takeSnapshot(Device& device, const Particles& view, uint count, float scale) {
  const auto vectorsOf = [&](Floats onDevice) {
    const std::vector<float> streams = device.download(onDevice, std::size_t{3} * view.stride);
    std::vector<std::array<float, 3>> vectors(count);
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      for (std::size_t axis = 0; axis < 3; ++axis) vectors[i][axis] = scale * streams[axis * view.stride + i];
    }
    return vectors;
  };
  ParticleSnapshot snapshot{device.download(view.id, count), std::vector<std::array<float, 3>>(count),
                            vectorsOf(view.velocity)};
  std::ranges::transform(positionsOf(device, view, count), snapshot.positions.begin(),
                         [&](glm::dvec3 position) {
                           const vec3 scaled = position * double{scale};
                           return std::array{scaled.x, scaled.y, scaled.z};
                         });
  return snapshot;
}

std::vector<std::array<double, 3>> givenPositionsOf(Device& device, const Particles& view, uint count,
                                                    const CompiledScene& compiled) {
  std::vector<std::array<double, 3>> positions(count);
  std::ranges::transform(positionsOf(device, view, count), positions.begin(), [&](glm::dvec3 inCells) {
    const glm::dvec3 position = inCells * compiled.cell() + compiled.zero();
    return std::array{position.x, position.y, position.z};
  });
  return positions;
}

std::vector<std::array<float, 3>> rounded(const std::vector<std::array<double, 3>>& positions) {
  std::vector<std::array<float, 3>> floats(positions.size());
  std::ranges::transform(positions, floats.begin(), [](const auto& at) {
    return std::array{float(at[0]), float(at[1]), float(at[2])};
  });
  return floats;
}

ParticleSnapshot takeWholeSnapshot(Device& device, const ParticleStore& particles,
                                   const CompiledScene& compiled) {
  const auto cell = float(compiled.cell());
  ParticleSnapshot snapshot = takeSnapshot(device, particles, cell);
  const Particles view = particles.sorted();
  std::vector<std::array<double, 3>> positions = givenPositionsOf(device, view, particles.count(), compiled);
  snapshot.positions = rounded(positions);
  if (compiled.isFarOut()) snapshot.exactPositions = std::move(positions);
  snapshot.volumes = view.hasShares != 0 ? device.download(view.share, particles.count())
                                         : std::vector<float>(particles.count(), 1);
  for (float& volume : snapshot.volumes) volume *= cell * cell * cell / particlesPerCell;
  if (particles.highIds().at != nullptr)
    snapshot.highIds = device.download(particles.highIds(), particles.count());
  return snapshot;
}

std::string hashOf(const ParticleSnapshot& snapshot) {
  // FNV-1a over words: std::hash may change with the standard library, and reports outlive that.
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto add = [&](auto word) { hash = (hash ^ std::bit_cast<std::uint32_t>(word)) * 0x100000001b3; };
  for (std::size_t i = 0; i < snapshot.ids.size(); ++i) {
    add(snapshot.ids[i]);
    std::ranges::for_each(snapshot.positions[i], add);
    std::ranges::for_each(snapshot.velocities[i], add);
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace meniscus
