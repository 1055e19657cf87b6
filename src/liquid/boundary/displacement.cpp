#include "liquid/boundary/displacement.h"

#include <algorithm>
#include <array>
#include <bit>

#include "liquid/boundary/edit_kernels.h"
#include "liquid/boundary/sites.h"
#include "liquid/volume_units.h"

namespace meniscus {
namespace {

/// The density changes by one part in this many, where there is that much liquid.
constexpr std::size_t dilution = 40;

}  // namespace

Displacement::Displacement(Device& device, const Tiles& tiles, const CutFields& cut, Floats fraction,
                           const ParticleStore& particles)
    : device_(&device),
      particles_(&particles),
      grid_(tiles.hostGrid()),
      slots_(tiles.table().slots()),
      walls_(wallsOf(cut.container)),
      fractions_(device.download(fraction, grid_.fieldSize)),
      before_(read(cut)),
      firstBins_(device.download(particles.bins().firstBins, tiles.table().slotCount())),
      starts_(device.download(particles.bins().starts, (particles.wetTiles().size() + 1) * tileCells + 1)),
      shares_(device.download(particles.sorted().share,
                              particles.sorted().hasShares != 0 ? particles.count() : 0)) {}

Displacement::Cuts Displacement::read(const CutFields& cut) const {
  return {device_->download(cut.sites, cut.sites.at != nullptr ? grid_.fieldSize : 0),
          device_->download(cut.openArea, std::size_t{3} * grid_.fieldSize)};
}

uint Displacement::openSitesOf(const Cuts& cuts, uint cell) const {
  if (!cuts.sites.empty()) return (cuts.sites[cell] | cuts.sites[cell] >> 8) & 255;
  uint open = 0;
  for (uint site = 0; site < 8; ++site) open |= uint(isWithin(walls_, positionOf(8 * cell + site))) << site;
  return open;
}

ParticleRange Displacement::particlesOf(uint cell) const {
  const uint bin = firstBins_[cell / tileCells] + cell % tileCells;
  return {starts_[bin], starts_[bin + 1]};
}

std::vector<uint> Displacement::buriedIn(const std::vector<uint>& cells) const {
  ParticleRange all{~0u, 0};
  for (const uint cell : cells)
    all = {min(all.begin, particlesOf(cell).begin), max(all.end, particlesOf(cell).end)};
  std::array<std::vector<float>, 3> offsets;
  const Particles view = particles_->sorted();
  for (std::size_t axis = 0; axis < 3; ++axis)
    offsets[axis] =
        device_->download(Floats{view.offset.at + axis * view.stride + all.begin}, all.end - all.begin);

  std::vector<uint> buried;
  for (const uint cell : cells) {
    const uint open = openSitesOf(after_, cell);
    const uint closed = open == 0 ? 255 : openSitesOf(before_, cell) & ~open;
    for (uint particle = particlesOf(cell).begin; particle < particlesOf(cell).end; ++particle) {
      uint site = 0;
      for (int axis = 0; axis < 3; ++axis)
        site |= uint(fract(offsets[axis][particle - all.begin]) >= 0.5f) << axis;
      if ((closed >> site & 1) != 0) buried.push_back(particle);
    }
  }
  return buried;
}

std::vector<Displacement::Site> Displacement::holesIn(const std::vector<uint>& cells, int upAxis) {
  std::vector<std::uint8_t> unseen(grid_.fieldSize);
  for (const uint cell : cells) unseen[cell] = openSitesOf(after_, cell) & ~openSitesOf(before_, cell);

  std::vector<Site> holes;
  for (const uint cell : cells) {
    while (unseen[cell] != 0) {
      const std::size_t first = holes.size();
      holes.push_back(8 * cell + std::countr_zero(unseen[cell]));
      unseen[cell] &= unseen[cell] - 1;
      uint wet = 0;
      uint dry = 0;
      for (std::size_t next = first; next < holes.size(); ++next) {
        for (int way = 0; way < 4; ++way) {
          const int axis = (upAxis + 1 + way / 2) % 3;
          const uint site = (holes[next] % 8) ^ 1u << axis;
          const bool leavesCell = int(holes[next] >> axis & 1) == way % 2;
          const uint other =
              leavesCell ? neighbourOf(grid_, holes[next] / 8, acrossFace(axis, way % 2)) : holes[next] / 8;
          if ((unseen[other] >> site & 1) != 0) {
            unseen[other] ^= 1u << site;
            holes.push_back(8 * other + site);
          } else if (!isStored(other)) {
            ++dry;
          } else if (((openSitesOf(before_, other) & openSitesOf(after_, other)) >> site & 1) != 0) {
            // Along the vertical alone, since cells in the solid have no fraction.
            const ivec3 toward = acrossFace(upAxis, int(site >> upAxis & 1));
            const uint beyond = neighbourOf(grid_, other, toward);
            const float fraction =
                mix(fractions_[other], fractions_[beyond], openSitesOf(before_, beyond) != 0 ? 0.25f : 0.0f);
            ++(fraction > 0.5f ? wet : dry);
          }
        }
      }
      if (wet <= 3 * dry) holes.resize(first);
    }
  }
  return holes;
}

/// With each, whether its cell is clear of walls.
std::vector<std::pair<uint, bool>> Displacement::particlesAround(std::vector<uint> cells, const Cuts& cuts,
                                                                 std::size_t wanted) const {
  std::vector<bool> isSeen(grid_.fieldSize);
  std::erase_if(cells, [&](uint cell) {
    const bool isRepeated = isSeen[cell];
    isSeen[cell] = true;
    return isRepeated;
  });
  std::vector<std::pair<uint, bool>> deep;
  std::vector<std::pair<uint, bool>> shallow;  // They would roughen the surface.
  for (std::size_t next = 0; next < cells.size() && deep.size() < wanted; ++next) {
    const uint cell = cells[next];
    const uint open = openSitesOf(after_, cell);
    const bool isClear = open == 255 && (after_.sites.empty() || after_.sites[cell] == 255);
    const ParticleRange own = open == openSitesOf(before_, cell) ? particlesOf(cell) : ParticleRange{};
    auto& list = fractions_[cell] > 0.95f ? deep : shallow;
    for (uint particle = own.begin; particle < own.end; ++particle) list.emplace_back(particle, isClear);
    for (int face = 0; face < 6; ++face) {
      const uint other = neighbourOf(grid_, cell, acrossFace(face / 2, face % 2));
      if (isSeen[other] || cuts.openAreas[faceIndex(grid_, face / 2, face % 2 == 0 ? cell : other)] == 0)
        continue;
      if (fractions_[other] < 0.2f && particlesOf(other).begin == particlesOf(other).end) continue;
      isSeen[other] = true;
      cells.push_back(other);
    }
  }
  if (deep.size() < wanted / 8) deep.insert(deep.end(), shallow.begin(), shallow.end());
  return deep;
}

void Displacement::spread(const std::vector<uint>& cells, std::vector<Relocation>& relocations,
                          Lost& lost) const {
  const std::vector<uint> buried = buriedIn(cells);
  const auto companions = particlesAround(cells, before_, dilution * buried.size());
  for (std::size_t i = 0; i < buried.size(); ++i) {
    if (companions.empty()) {
      relocations.push_back({buried[i], toNowhere});
      lost = {lost.particles + 1, lost.volume + volumeUnitsOf(shareOf(buried[i]))};
      continue;
    }
    const auto [companion, isClear] = companions[i * companions.size() / buried.size()];
    relocations.push_back({buried[i], companion, vec3(isClear ? 0.9f : 0.0f)});
  }
}

void Displacement::fill(const std::vector<Site>& holes, std::vector<Relocation>& relocations) const {
  std::vector<uint> cells(holes.size());
  std::ranges::transform(holes, cells.begin(), [](Site site) { return site / 8; });
  const auto donors = particlesAround(cells, after_, dilution * holes.size());
  const double stride = std::max(double(donors.size()) / double(holes.size()), 4.0);
  for (double filled = 0; filled < double(holes.size()) && filled * stride < double(donors.size());) {
    const uint donor = donors[std::size_t(filled * stride)].first;
    relocations.push_back({donor, toPosition, positionOf(holes[std::size_t(filled)])});
    filled += max(shareOf(donor), 0.25f);
  }
}

Displacement::Lost Displacement::apply(const CutFields& cut, vec3 gravity) {
  after_ = read(cut);
  std::vector<uint> closed;
  std::vector<uint> opened;
  const bool hasBoth = !before_.sites.empty() && !after_.sites.empty();
  for (const uint slot : slots_) {
    for (uint cell = slot * tileCells; cell < (slot + 1) * tileCells; ++cell) {
      if (hasBoth && before_.sites[cell] == after_.sites[cell]) continue;
      const uint before = openSitesOf(before_, cell);
      const uint after = openSitesOf(after_, cell);
      if ((before & ~after) != 0 && particlesOf(cell).begin < particlesOf(cell).end) closed.push_back(cell);
      if ((after & ~before) != 0) opened.push_back(cell);
    }
  }

  Lost lost;
  std::vector<Relocation> relocations;
  if (!closed.empty()) spread(closed, relocations, lost);
  if (const std::vector<Site> holes = holesIn(opened, dominantAxis(gravity)); !holes.empty())
    fill(holes, relocations);
  const Buffer<Relocation> stored = device_->store(relocations);
  device_->run(
      RelocateParticlesArgs{
          .sorted = particles_->sorted(), .moved = particles_->moved(), .relocations = stored},
      relocations.size());
  return lost;
}

}  // namespace meniscus
