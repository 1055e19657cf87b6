#include "io/export/host_liquid.h"

#include <glm/gtc/type_ptr.hpp>

#include "core/vectors.h"
#include "geometry/shape_sdf.h"
#include "sim/snapshot.h"
#include "sim/world_state.h"

namespace meniscus {
namespace {

/// Calls `visit(cell, weight)` for the eight cells whose centres surround the point.
template <class Visit>
void forCellsAround(vec3 point, const Visit& visit) {
  const vec3 base = floor(point - 0.5f);
  for (int corner = 0; corner < 8; ++corner)
    visit(ivec3(base) + cornerOfCube(corner), cornerWeight(corner, point - 0.5f - base));
}

}  // namespace

HostLiquid::HostLiquid(WorldState& world, const Shapes& solids)
    : solids_(solids),
      domain_(world.compiled.container().domain),
      cells_(cellsOf(world.compiled.container())),
      field_(*world.device, world.currentSurface().view()),
      absorption_(toVector(absorptionOf(world.compiled.scene().liquid))),
      time_(world.simulation.time) {
  readParticles(world);
  gatherFlow();
  findVorticity();
}

void HostLiquid::readParticles(WorldState& world) {
  Device& device = *world.device;
  const ParticleStore& store = world.simulation.solver.particles();
  particles_ = takeSnapshot(device, store, 1);
  attributes_.assign(store.count(), {.birth = float(0 - world.compiled.scene().time.preroll)});
  const SourceStreams streams = store.sourceStreams();
  const auto read = [&](uint bit, auto stream, const auto& memberOf) {
    if ((streams.carried & bit) == 0) return;
    for (std::size_t i = 0; const auto value : device.download(stream, store.count()))
      memberOf(attributes_[i++]) = value;
  };
  for (int axis = 0; axis < 3 && (streams.carried & carriesDye) != 0; ++axis)
    read(carriesDye, Floats{streams.dye.at + std::size_t{streams.stride} * axis},
         [&](SourceAttributes& own) -> float& { return own.dye[axis]; });
  read(carriesDye, streams.dyeShare, [](SourceAttributes& own) -> float& { return own.dye.w; });
  read(carriesBirth, streams.birth, std::mem_fn(&SourceAttributes::birth));
  read(carriesSource, streams.source, std::mem_fn(&SourceAttributes::source));
  hasColors_ = (streams.carried & carriesDye) != 0;
}

void HostLiquid::gatherFlow() {
  flow_.assign(std::size_t{field().brickCount} / 8 * tileCells, vec4(0));
  traits_.resize(flow_.size());
  for (std::size_t i = 0; i < attributes_.size(); ++i) {
    const vec4 velocity(glm::make_vec3(particles_.velocities[i].data()), 1);
    forCellsAround(glm::make_vec3(particles_.positions[i].data()), [&](ivec3 cell, float weight) {
      const uint number = cellNumber(cell);
      flow_[number] += weight * velocity;
      CellTraits& traits = traits_[number];
      traits.dye += weight * attributes_[i].dye;
      traits.birth += weight * attributes_[i].birth;
      if (weight > traits.heaviest) traits.source = attributes_[i].source;
      traits.heaviest = max(traits.heaviest, weight);
    });
  }
}

/// By central differences, or one-sided ones where a neighbour is under half full.
void HostLiquid::findVorticity() {
  for (const ivec3 cell : wetCells()) {
    const vec4 own = flow_[cellNumber(cell)];
    mat3 gradient(0);
    for (int axis = 0; axis < 3; ++axis) {
      float apart = 0;
      for (const int side : {-1, 1}) {
        const ivec3 other = cell + side * axisStep(axis);
        const vec4 flow = flow_[cellNumber(other)];
        if (!isInRegion(cells_, other) || flow.w < 0.5f * particlesPerCell) continue;
        gradient[axis] += float(side) * (vec3(flow) / flow.w - vec3(own) / own.w);
        ++apart;
      }
      gradient[axis] /= max(apart, 1.0f);
    }
    traits_[cellNumber(cell)].vorticity =
        own.w *
        vec3(gradient[1].z - gradient[2].y, gradient[2].x - gradient[0].z, gradient[0].y - gradient[1].x);
  }
}

bool HostLiquid::isInSolid(vec3 point) const {
  constexpr float skin = 1e-3f;  // A side that lies exactly on nodes covers them all, whatever the rounding.
  return nearestShape(solids_, point).distance < skin;
}

template <class Visit>
void HostLiquid::forCellsOfMean(vec3 point, const Visit& visit) const {
  constexpr int furthest = 4;  // No particle shapes the surface from further away.
  float found = 0;
  const auto take = [&](ivec3 cell, float weight) {
    const uint number = cellNumber(cell);
    found += weight * flow_[number].w;
    visit(number, weight);
  };
  forCellsAround(point, take);
  for (int reach = 1; !(found > 1e-6f) && reach <= furthest; ++reach) {
    const ivec3 box(2 * reach + 1);
    for (uint i = 0; i < volumeOf(box); ++i) take(ivec3(floor(point)) - reach + cellOfBox(box, i), 1);
  }
}

vec3 HostLiquid::velocityAt(vec3 point) const {
  vec4 sum(0);
  forCellsOfMean(point, [&](uint cell, float weight) { sum += weight * flow_[cell]; });
  return sum.w > 0 ? vec3(sum) / sum.w : vec3(0);
}

vec3 HostLiquid::colorOf(vec4 dye) const {
  return exp(-float(colorDepth) * (vec3(dye) + max(1 - dye.w, 0.0f) * absorption_));
}

Traits HostLiquid::traitsAt(vec3 point) const {
  CellTraits sum;
  float total = 1e-30f;
  forCellsOfMean(point, [&](uint cell, float weight) {
    const CellTraits& traits = traits_[cell];
    total += weight * flow_[cell].w;
    sum.dye += weight * traits.dye;
    sum.vorticity += weight * traits.vorticity;
    sum.birth += weight * traits.birth;
    if (weight * traits.heaviest > sum.heaviest) sum.source = traits.source;
    sum.heaviest = max(sum.heaviest, weight * traits.heaviest);
  });
  return {colorOf(sum.dye / total), sum.vorticity / total, max(float(time_) - sum.birth / total, 0.0f),
          sum.source};
}

std::vector<Traits> HostLiquid::traitsOfParticles() const {
  std::vector<Traits> all(attributes_.size());
  std::ranges::transform(
      attributes_, particles_.positions, all.begin(), [&](const SourceAttributes& own, const auto& position) {
        return Traits{colorOf(own.dye), traitsAt(glm::make_vec3(position.data())).vorticity,
                      max(float(time_) - own.birth, 0.0f), own.source};
      });
  return all;
}

std::vector<ivec3> HostLiquid::wetCells() const {
  std::vector<ivec3> cells;
  for (uint cell = 0; cell < flow_.size(); ++cell) {
    if (flow_[cell].w > 0) cells.push_back(field().map.corners.at[cell / tileCells] + placeInTile(cell));
  }
  return cells;
}

}  // namespace meniscus
