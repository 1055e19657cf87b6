#include "io/export/host_liquid.h"

#include "core/vectors.h"
#include "device/cpu/worker_pool.h"
#include "sim/world_state.h"

namespace meniscus {
namespace {

/// Calls `visit(corner, weight)` for the corners of a cube, of a point `within` it.
template <class Visit>
void forCorners(vec3 within, const Visit& visit) {
  const std::array shares{1.0f - within, within};
  UNROLL for (int row = 0; row < 4; ++row) {
    const float ofRow = shares[row & 1].y * shares[row >> 1].z;
    visit(ivec3(0, row & 1, row >> 1), ofRow * shares[0].x);
    visit(ivec3(1, row & 1, row >> 1), ofRow * shares[1].x);
  }
}

}  // namespace

void HostLiquid::Marks::add(float weight, const Marks& other) {
  dye += weight * other.dye;
  birth += weight * other.birth;
  if (weight * other.heaviest > heaviest) source = other.source;
  heaviest = max(heaviest, weight * other.heaviest);
}

/// Each tile's go to a window of its own, and the windows are added in order, so threads change no bit.
template <class Sum, class Add, class Merge>
std::vector<Sum> HostLiquid::sumsOnCells(const Add& add, const Merge& merge) const {
  constexpr int side = tileSide + 2;
  std::vector<uint> starts;
  for (uint particle = 0; particle < particleCells_.size(); ++particle) {
    if (particle == 0 || particleCells_[particle] / tileCells != particleCells_[particle - 1] / tileCells)
      starts.push_back(particle);
  }
  starts.push_back(particleCells_.size());
  std::vector<std::array<Sum, side * side * side>> windows(starts.size() - 1);
  parallelRanges(windows.size(), 20'000, [&](uint begin, uint end) {
    for (uint tile = begin; tile < end; ++tile) {
      for (uint particle = starts[tile]; particle < starts[tile + 1]; ++particle) {
        const vec3 place = vectorIn(offsets_, particle) + 0.5f;
        const ivec3 base = min(ivec3(place), tileSide);
        Sum* first = &windows[tile][numberInBox(ivec3(side), base)];
        forCorners(place - vec3(base), [&](ivec3 corner, float weight) {
          add(first[numberInBox(ivec3(side), corner)], weight, particle);
        });
      }
    }
  });

  std::vector<Sum> sums(cellCount_);
  for (std::size_t tile = 0; tile < windows.size(); ++tile) {
    const uint first = particleCells_[starts[tile]] / tileCells * tileCells;
    const ivec3 corner = cellAt(grid_, first);
    for (uint place = 0; const Sum& sum : windows[tile])
      merge(sums[neighbourOf(grid_, first,
                             clampToRegion(cells_, corner - 1 + cellOfBox(ivec3(side), place++)) - corner)],
            sum);
  }
  std::fill_n(sums.begin(), tileCells, Sum{});  // These stand for all cells that are not stored.
  return sums;
}

HostLiquid::HostLiquid(WorldState& world)
    : grid_(world.simulation.solver.tiles().hostGrid()),
      cells_(cellsOf(world.compiled.container())),
      cellCount_(std::size_t{tileCells} * world.simulation.solver.tiles().table().slotCount()),
      absorption_(toVector(absorptionOf(world.compiled.scene().liquid))),
      time_(world.simulation.time),
      usual_{.birth = float(0 - world.compiled.scene().time.preroll), .heaviest = 1} {
  readParticles(world);
  const WithWorkerPool with(&world.device->workers());
  flow_ = sumsOnCells<vec4>([&](vec4& sum, float weight,
                                uint particle) { sum += weight * vec4(vectorIn(velocities_, particle), 1); },
                            [](vec4& sum, vec4 part) { sum += part; });
  findVorticity();
  if (particleMarks_.empty()) return;
  marks_ = sumsOnCells<Marks>(
      [&](Marks& sum, float weight, uint particle) { sum.add(weight, particleMarks_[particle]); },
      [](Marks& sum, const Marks& part) { sum.add(1, part); });
}

void HostLiquid::readParticles(WorldState& world) {
  Device& device = *world.device;
  const ParticleStore& store = world.simulation.solver.particles();
  const Particles view = store.sorted();
  stride_ = view.stride;
  particleCells_ = device.download(view.cell, store.count());
  offsets_ = device.download(view.offset, 3 * stride_);
  velocities_ = device.download(view.velocity, 3 * stride_);

  const SourceStreams streams = store.sourceStreams();
  const auto read = [&](uint bit, auto stream, const auto& memberOf) {
    if ((streams.carried & bit) == 0) return;
    particleMarks_.resize(store.count(), usual_);
    for (std::size_t i = 0; const auto value : device.download(stream, store.count()))
      memberOf(particleMarks_[i++]) = value;
  };
  for (int axis = 0; axis < 3 && (streams.carried & carriesDye) != 0; ++axis)
    read(carriesDye, Floats{streams.dye.at + std::size_t{streams.stride} * axis},
         [&](Marks& own) -> float& { return own.dye[axis]; });
  read(carriesDye, streams.dyeShare, [](Marks& own) -> float& { return own.dye.w; });
  read(carriesBirth, streams.birth, std::mem_fn(&Marks::birth));
  read(carriesSource, streams.source, std::mem_fn(&Marks::source));
  hasColors_ = (streams.carried & carriesDye) != 0;
}

/// By central differences, or one-sided ones where a neighbour is under half full.
void HostLiquid::findVorticity() {
  vorticities_.resize(cellCount_, vec3(0));
  parallelRanges(cellCount_, 10, [&](uint begin, uint end) {
    for (uint cell = begin; cell < end; ++cell) {
      const vec4 own = flow_[cell];
      if (own.w == 0) continue;
      mat3 gradient(0);
      for (int axis = 0; axis < 3; ++axis) {
        float apart = 0;
        for (const int side : {-1, 1}) {
          const vec4 flow = flow_[neighbourOf(grid_, cell, side * axisStep(axis))];
          if (flow.w < 0.5f * particlesPerCell) continue;
          gradient[axis] += float(side) * (vec3(flow) / flow.w - vec3(own) / own.w);
          ++apart;
        }
        gradient[axis] /= max(apart, 1.0f);
      }
      vorticities_[cell] = own.w * vec3(gradient[1].z - gradient[2].y, gradient[2].x - gradient[0].z,
                                        gradient[0].y - gradient[1].x);
    }
  });
}

template <class Visit>
void HostLiquid::forCellsOfMean(vec3 point, const Visit& visit) const {
  constexpr int furthest = 4;  // No particle shapes the surface from further away.
  float found = 0;
  const auto take = [&](uint number, float weight) {
    found += weight * flow_[number].w;
    visit(number, weight);
  };
  // Beyond the outermost centres, the cells on the far side get no weight.
  const vec3 place = clamp(point - 0.5f, vec3(cells_.low), vec3(cells_.low + cells_.size - 1));
  const uint first = cellAround(grid_, place);
  if (isStored(first))
    forCorners(fract(place),
               [&](ivec3 corner, float weight) { take(neighbourOf(grid_, first, corner), weight); });
  for (int reach = 1; !(found > 1e-6f) && reach <= furthest; ++reach) {
    const ivec3 box(2 * reach + 1);
    for (uint i = 0; i < volumeOf(box); ++i)
      take(cellNumber(ivec3(floor(point)) - reach + cellOfBox(box, i)), 1);
  }
}

vec3 HostLiquid::colorOf(vec4 dye) const {
  return hasColors_ ? exp(-float(colorDepth) * (vec3(dye) + max(1 - dye.w, 0.0f) * absorption_)) : vec3(0);
}

Traits HostLiquid::traitsAt(vec3 point) const {
  vec4 flow(0, 0, 0, 1e-30f);
  vec3 vorticity(0);
  Marks marks;
  forCellsOfMean(point, [&](uint cell, float weight) {
    flow += weight * flow_[cell];
    vorticity += weight * vorticities_[cell];
    if (!marks_.empty()) marks.add(weight, marks_[cell]);
  });
  const float birth = marks_.empty() ? usual_.birth : marks.birth / flow.w;
  return {vec3(flow) / flow.w, colorOf(marks.dye / flow.w), vorticity / flow.w,
          max(float(time_) - birth, 0.0f), marks.source};
}

std::vector<Traits> HostLiquid::traitsOfParticles() const {
  std::vector<Traits> all(particleCells_.size());
  for (uint particle = 0; particle < all.size(); ++particle) {
    const Marks& own = particleMarks_.empty() ? usual_ : particleMarks_[particle];
    const vec3 position =
        vec3(grid_.map.corners.at[particleCells_[particle] / tileCells]) + vectorIn(offsets_, particle);
    all[particle] = {vec3(0), colorOf(own.dye), traitsAt(position).vorticity,
                     max(float(time_) - own.birth, 0.0f), own.source};
  }
  return all;
}

std::vector<ivec3> HostLiquid::wetCells() const {
  std::vector<ivec3> cells;
  for (uint cell = 0; cell < flow_.size(); ++cell) {
    if (flow_[cell].w > 0) cells.push_back(cellAt(grid_, cell));
  }
  return cells;
}

}  // namespace meniscus
