#include "sim/snapshot.h"

#include <fmt/core.h>

#include <bit>
#include <numeric>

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

namespace {

/// FNV-1a over words: std::hash may change with the standard library, and reports outlive that.
struct WordHash {
  void add(std::span<const uint> words) {
    for (const uint word : words) value = (value ^ word) * 0x100000001b3;
  }

  std::uint64_t value = 0xcbf29ce484222325;
};

constexpr std::size_t hashedWords = 7;

std::array<uint, hashedWords> wordsOf(const ParticleSnapshot& snapshot, std::size_t particle) {
  std::array<uint, hashedWords> words{snapshot.ids[particle]};
  for (int axis = 0; axis < 3; ++axis) {
    words[1 + axis] = std::bit_cast<uint>(snapshot.positions[particle][axis]);
    words[4 + axis] = std::bit_cast<uint>(snapshot.velocities[particle][axis]);
  }
  return words;
}

/// The first rank takes the particles a few tiles at a time.
std::uint64_t hashOnFirstRank(Ranks& ranks, const ParticleStore& particles,
                              const ParticleSnapshot& snapshot) {
  constexpr std::size_t batchWords = 1 << 18;
  std::vector<TileLoad> tiles = ranks.gather(particles.countsByTile());
  std::ranges::sort(tiles, TileOrder(), &TileLoad::tile);
  const auto ownerOf = [&](const TileLoad& one) { return particles.tiles().bisection().ownerOf(one.tile); };
  WordHash hash;
  std::size_t next = 0;
  for (auto first = tiles.begin(), end = first; first != tiles.end(); first = end) {
    std::vector<std::vector<uint>> batch(ranks.size());
    for (std::size_t words = 0; end != tiles.end() && words < batchWords;
         words += hashedWords * end++->load) {
      std::vector<uint>& ofOwner = batch[ownerOf(*end)];
      if (ownerOf(*end) == ranks.rank()) {
        for (uint i = 0; i < end->load; ++i)
          std::ranges::copy(wordsOf(snapshot, next++), std::back_inserter(ofOwner));
      } else if (ranks.isFirst()) {
        ofOwner.resize(ofOwner.size() + hashedWords * end->load);
      }
    }
    std::vector<Communicator::Message> sends;
    std::vector<Communicator::Message> receives;
    if (!ranks.isFirst()) sends.push_back({0, batch[ranks.rank()]});
    for (uint rank = 1; rank < ranks.size() && ranks.isFirst(); ++rank)
      receives.push_back({int(rank), batch[rank]});
    ranks.beginExchange(sends, receives);
    ranks.finishExchange();
    for (std::vector<std::size_t> taken(ranks.size()); first != end && ranks.isFirst(); ++first) {
      const uint owner = ownerOf(*first);
      hash.add(std::span(batch[owner]).subspan(taken[owner], hashedWords * first->load));
      taken[owner] += hashedWords * first->load;
    }
  }
  return ranks.fromFirst(std::vector{hash.value})[0];
}

}  // namespace

std::string hashOf(Device& device, const ParticleStore& particles) {
  const ParticleSnapshot snapshot = takeSnapshot(device, particles, 1);
  WordHash hash;
  if (device.isSplit()) {
    hash.value = hashOnFirstRank(device.ranks(), particles, snapshot);
  } else {
    for (std::size_t particle = 0; particle < snapshot.ids.size(); ++particle)
      hash.add(wordsOf(snapshot, particle));
  }
  return fmt::format("{:016x}", hash.value);
}

}  // namespace meniscus
