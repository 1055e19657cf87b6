#include "liquid/probes/probes.h"

#include <map>
#include "liquid/probes/probe_kernels.h"

namespace meniscus {
Probes::Probes(Device& device, const Solver& solver)
    : device_(&device), solver_(&solver), result_(device.allocate<float>(1)) {}

uint Probes::tallyCount() const { return solver_->particles().wetTiles().size() * tileSide; }

Floats Probes::valuesFor(std::size_t count) {
  device_->reserve(values_, count);
  return values_;
}

double Probes::sumOf(Floats values, uint count) {
  device_->reduce(Reduction::sum, values, count, result_);
  return device_->download(result_)[0];
}

Motion Probes::motion() {
  const uint tallies = tallyCount();
  const TallyMotionArgs args{.particles = solver_->particles().sorted(),

                             .bins = solver_->particles().bins(),
                             .squaredSpeeds = valuesFor(std::size_t{2} * tallies),
                             .potentials = values_.from(tallies),
                             .gravity = solver_->settings().gravity,
                             .datum = solver_->container().domain.low};
  device_->run(args, tallies);
  return {0.5 * sumOf(args.squaredSpeeds, tallies), sumOf(args.potentials, tallies)};
}

std::uint64_t Probes::storedVolume() {
  const ParticleStore& particles = solver_->particles();
  if (particles.sorted().hasShares == 0) return std::uint64_t{particles.count()} * unitsPerParticle;
  const Buffer<uint> sum = device_->allocate<uint>(2);
  device_->run(SumVolumeArgs{.particles = particles.sorted(), .bins = particles.bins(), .sum = sum},
               tallyCount());
  const std::vector<uint> words = device_->download(sum);
  return joinWords({words[0], words[1]});
}

double Probes::depthAt(vec3 point) {
  const CellRegion stored = overlapOf(solver_->tiles().table().cells(), cellsOf(solver_->container()));
  // Over deep water the lowest cells are full, though their density swings as particles cross the floor.
  const int full = (solver_->container().seaSides >> uint(Side::minusY) & 1) != 0 ? min(2, stored.size.y) : 0;
  const uint slices = (stored.size.y - full) * slicesPerCell;
  point.y = float(stored.low.y + full);
  device_->run(SliceColumnArgs{.cut = solver_->colliders().cut(),
                               .fraction = solver_->fraction(),
                               .depths = valuesFor(slices),
                               .point = point},
               slices);
  return full + sumOf(values_, slices);
}

double Probes::pressureAt(vec3 point) {
  device_->run(SamplePressureArgs{.field = solver_->projection().pressureField(solver_->fraction()),
                                  .result = result_,
                                  .point = point},
               1);
  return device_->download(result_)[0];
}

std::optional<vec3> Probes::velocityAt(vec3 point) {
  device_->run(SampleVelocityArgs{.cut = solver_->colliders().cut(),
                                  .particles = solver_->particles().sorted(),
                                  .bins = solver_->particles().bins(),
                                  .fraction = solver_->fraction(),
                                  .result = valuesFor(4),
                                  .point = point},
               1);
  const std::vector<float> found = device_->download(values_.from(0), 4);
  return found[3] > 0 ? std::optional(vec3(found[0], found[1], found[2])) : std::nullopt;
}

double Probes::forceOn(Side side) {
  const int axis = int(side) / 2;
  const Bounds& domain = solver_->container().domain;
  const uint strips = solver_->tiles().table().size() * 2 * tileSide;
  device_->run(SumWallPressureArgs{.field = solver_->projection().pressureField(solver_->fraction()),
                                   .slots = solver_->tiles().order(),
                                   .forces = valuesFor(strips),
                                   .axis = axis,
                                   .plane = int(side) % 2 == 0 ? domain.low[axis] : domain.high[axis]},
               strips);
  return sumOf(values_, strips);
}

double Probes::front() {
  const std::vector<ivec3>& tiles = solver_->tiles().table().tiles();
  const CellRegion domain = cellsOf(solver_->container());
  const uint count = tiles.size() * rowLength;
  device_->run(FindFloorDepthsArgs{.grid = solver_->grid(),
                                   .fraction = solver_->fraction(),
                                   .slots = solver_->tiles().order(),
                                   .depths = valuesFor(count),
                                   .domain = domain},
               count);
  std::map<int, float> depths;  // By x.
  for (uint item = 0; const float depth : device_->download(values_.from(0), count)) {
    const int x = cornerOfTile(tiles[item / rowLength]).x + int(item % rowLength);
    float& deepest = depths.try_emplace(x, depth).first->second;
    deepest = max(deepest, depth);
    ++item;
  }

  // A wet cell's neighbours are stored, so a stretch cannot jump a gap.
  int longest = 0;
  int last = 0;
  for (int stretch = 0; const auto& [x, depth] : depths) {
    stretch = depth > 0 ? stretch + 1 : 0;
    if (stretch > longest) std::tie(longest, last) = std::pair(stretch, x);
  }
  if (longest == 0) return domain.low.x;
  if (last + 1 == domain.low.x + domain.size.x) return solver_->container().domain.high.x;
  return last + 0.5 + surfaceDistance(depths[last], depths[last + 1]);
}

double Probes::volumeIn(const Shapes& shapes, uint shape) {
  device_->run(TallyInShapeArgs{.particles = solver_->particles().sorted(),

                                .bins = solver_->particles().bins(),
                                .shapes = shapes,
                                .counts = valuesFor(tallyCount()),
                                .shape = shape,
                                .domain = solver_->container().domain},
               tallyCount());
  return sumOf(values_, tallyCount()) / particlesPerCell;
}

}  // namespace meniscus
