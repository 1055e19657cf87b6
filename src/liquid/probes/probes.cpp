#include "liquid/probes/probes.h"

#include "grid/grid_layout.h"
#include "liquid/probes/probe_kernels.h"
#include "liquid/probes/speed_kernels.h"

namespace meniscus {
namespace {

uint talliesOf(uint particles) { return (particles + particlesPerTally - 1) / particlesPerTally; }
uint speedItemsOf(uint particles) {
  return (particles + particlesPerSpeedRow - 1) / particlesPerSpeedRow * rowLength;
}

}  // namespace

Probes::Probes(Device& device, const Solver& solver)
    : device_(&device),
      solver_(&solver),
      cells_(cellsCovering(solver.container().extent)),
      values_(device.allocate<float>(std::max<uint>(
          {2 * talliesOf(solver.particles().capacity()), speedItemsOf(solver.particles().capacity()),
           cells_.y * slicesPerCell, 2 * uint(max(cells_.x, cells_.z))}))),
      result_(device.allocate<float>(1)) {}

uint Probes::tallyCount() const { return talliesOf(solver_->particles().count()); }

bool Probes::isFarFromLiquid(vec3 point) const {
  const Grid& grid = solver_->grid();
  return !isInBox(grid.size - 2, ivec3(point) - grid.low - 1);
}

double Probes::sumOf(Floats values, uint count) {
  device_->reduce(Reduction::sum, values, count, result_);
  return device_->download(result_)[0];
}

double Probes::topSpeed() {
  const uint count = solver_->particles().count();
  const uint items = speedItemsOf(count);
  device_->run(
      FindTopSpeedsArgs{.particles = solver_->particles().sorted(), .squaredSpeeds = values_, .count = count},
      items);
  const Floats squared = memberOf(solver_->stepState(), &StepState::squaredTopSpeed);
  device_->reduce(Reduction::max, values_, items, squared);
  return std::sqrt(std::max<double>(device_->download(squared, 1)[0], 0));
}

Motion Probes::motion() {
  const uint tallies = tallyCount();
  const TallyMotionArgs args{.particles = solver_->particles().sorted(),

                             .squaredSpeeds = values_,
                             .potentials = values_.from(tallies),
                             .gravity = solver_->settings().gravity,
                             .count = solver_->particles().count()};
  device_->run(args, tallies);
  return {0.5 * sumOf(args.squaredSpeeds, tallies), sumOf(args.potentials, tallies)};
}

std::uint64_t Probes::storedVolume() {
  const ParticleStore& particles = solver_->particles();
  if (particles.sorted().hasShares == 0) return std::uint64_t{particles.count()} * unitsPerParticle;
  const Buffer<uint> sum = device_->allocate<uint>(2);
  device_->run(SumVolumeArgs{.particles = particles.sorted(), .sum = sum, .count = particles.count()},
               tallyCount());
  const std::vector<uint> words = device_->download(sum);
  return joinWords({words[0], words[1]});
}

double Probes::depthAt(vec3 point) {
  if (isFarFromLiquid(point)) return 0;
  const uint slices = cells_.y * slicesPerCell;
  device_->run(SliceColumnArgs{.cut = solver_->colliders().cut(),
                               .fraction = solver_->fraction(),
                               .depths = values_,
                               .point = point},
               slices);
  return sumOf(values_, slices);
}

double Probes::pressureAt(vec3 point) {
  if (isFarFromLiquid(point)) return 0;
  device_->run(SamplePressureArgs{.field = solver_->projection().pressureField(solver_->fraction()),
                                  .result = result_,
                                  .point = point},
               1);
  return device_->download(result_)[0];
}

std::optional<vec3> Probes::velocityAt(vec3 point) {
  if (isFarFromLiquid(point)) return std::nullopt;
  device_->run(SampleVelocityArgs{.cut = solver_->colliders().cut(),
                                  .particles = solver_->particles().sorted(),
                                  .bins = solver_->particles().bins(),
                                  .fraction = solver_->fraction(),
                                  .result = values_,
                                  .point = point},
               1);
  const std::vector<float> found = device_->download(values_.from(0), 4);
  return found[3] > 0 ? std::optional(vec3(found[0], found[1], found[2])) : std::nullopt;
}

double Probes::forceOn(Side side) {
  const int axis = int(side) / 2;
  const vec3 extent = solver_->container().extent;
  const uint strips = uint(ceil(2 * extent[(axis + 2) % 3]));
  device_->run(SumWallPressureArgs{.field = solver_->projection().pressureField(solver_->fraction()),
                                   .forces = values_,
                                   .axis = axis,
                                   .plane = int(side) % 2 == 0 ? 0 : extent[axis]},
               strips);
  return sumOf(values_, strips);
}

double Probes::front() {
  device_->run(
      FindFloorDepthsArgs{
          .grid = solver_->grid(), .fraction = solver_->fraction(), .depths = values_, .width = cells_.z},
      cells_.x);
  const std::vector<float> depths = device_->download(values_.from(0), cells_.x);
  int longest = 0;
  int last = 0;
  for (int x = 0, stretch = 0; x < cells_.x; ++x) {
    stretch = depths[x] > 0 ? stretch + 1 : 0;
    if (stretch > longest) std::tie(longest, last) = std::pair(stretch, x);
  }
  if (longest == 0) return 0;
  if (last + 1 == cells_.x) return solver_->container().extent.x;
  return last + 0.5 + surfaceDistance(depths[last], depths[last + 1]);
}

double Probes::volumeIn(const Shapes& shapes, uint shape) {
  device_->run(TallyInShapeArgs{.particles = solver_->particles().sorted(),

                                .shapes = shapes,
                                .counts = values_,
                                .shape = shape,
                                .count = solver_->particles().count()},
               tallyCount());
  return sumOf(values_, tallyCount()) / particlesPerCell;
}

}  // namespace meniscus
