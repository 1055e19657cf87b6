#include "liquid/probes/probes.h"

#include <map>
#include "liquid/probes/probe_kernels.h"

namespace meniscus {

Probes::Probes(Device& device, const Solver& solver) : device_(&device), solver_(&solver) {}

uint Probes::tallyCount() const { return solver_->particles().wetTiles().size() * tileSide; }

Floats Probes::valuesFor(std::size_t count) {
  device_->reserve(values_, count);
  return values_;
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
  return {0.5 * device_->sumOverRanks(args.squaredSpeeds, tallies),
          device_->sumOverRanks(args.potentials, tallies)};
}

std::uint64_t Probes::storedVolume() {
  const ParticleStore& particles = solver_->particles();
  if (particles.sorted().hasShares == 0) return particles.total() * unitsPerParticle;
  const Buffer<uint> sum = device_->allocate<uint>(2);
  device_->run(SumVolumeArgs{.particles = particles.sorted(), .bins = particles.bins(), .sum = sum},
               tallyCount());
  const std::vector<uint> words = device_->download(sum);
  return device_->ranks().sum(joinWords({words[0], words[1]}));
}

double Probes::depthAt(vec3 point) {
  const CellRegion stored = overlapOf(solver_->tiles().whole().cells(), cellsOf(solver_->container()));
  // Over deep water the lowest cells are full, though their density swings as particles cross the floor.
  const int full = (solver_->container().seaSides >> uint(Side::minusY) & 1) != 0 ? min(2, stored.size.y) : 0;
  const uint slices = owns(point) ? (stored.size.y - full) * slicesPerCell : 0;
  point.y = float(stored.low.y + full);
  device_->run(SliceColumnArgs{.cut = solver_->colliders().cut(),
                               .fraction = solver_->fraction(),
                               .depths = valuesFor(slices),
                               .point = point},
               slices);
  return full + device_->sumOverRanks(values_, slices);
}

double Probes::pressureAt(vec3 point) {
  device_->run(SamplePressureArgs{.field = solver_->projection().pressureField(solver_->fraction()),
                                  .result = valuesFor(1),
                                  .point = point},
               owns(point) ? 1 : 0);
  return device_->sumOverRanks(values_, owns(point) ? 1 : 0);
}

std::optional<vec3> Probes::velocityAt(vec3 point) {
  device_->run(SampleVelocityArgs{.cut = solver_->colliders().cut(),
                                  .particles = solver_->particles().sorted(),
                                  .bins = solver_->particles().bins(),
                                  .fraction = solver_->fraction(),
                                  .result = valuesFor(4),
                                  .point = point},
               owns(point) ? 1 : 0);
  std::vector<float> found = owns(point) ? device_->download(values_.from(0), 4) : std::vector<float>(4);
  device_->ranks().merge(found);
  return found[3] > 0 ? std::optional(vec3(found[0], found[1], found[2])) : std::nullopt;
}

double Probes::forceOn(Side side) {
  const int axis = int(side) / 2;
  const Bounds& domain = solver_->container().domain;
  const uint strips = solver_->tiles().own().size() * 2 * tileSide;
  device_->run(SumWallPressureArgs{.field = solver_->projection().pressureField(solver_->fraction()),
                                   .slots = solver_->tiles().order(),
                                   .forces = valuesFor(strips),
                                   .axis = axis,
                                   .plane = int(side) % 2 == 0 ? domain.low[axis] : domain.high[axis]},
               strips);
  return device_->sumOverRanks(values_, strips);
}

double Probes::front() {
  const std::vector<ivec3>& tiles = solver_->tiles().own();
  const CellRegion domain = cellsOf(solver_->container());
  const uint count = tiles.size() * rowLength;
  device_->run(FindFloorDepthsArgs{.grid = solver_->grid(),
                                   .fraction = solver_->fraction(),
                                   .slots = solver_->tiles().order(),
                                   .depths = valuesFor(count),
                                   .domain = domain},
               count);
  struct Depth {
    int x;
    float depth;
  };
  std::vector<Depth> own;
  for (const float depth : device_->download(values_.from(0), count))
    own.push_back({cornerOfTile(tiles[own.size() / rowLength]).x + int(own.size() % rowLength), depth});
  std::map<int, float> depths;
  for (const auto& [x, depth] : device_->ranks().gather(own)) {
    float& deepest = depths.try_emplace(x, depth).first->second;
    deepest = max(deepest, depth);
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
  return device_->sumOverRanks(values_, tallyCount()) / particlesPerCell;
}

}  // namespace meniscus
