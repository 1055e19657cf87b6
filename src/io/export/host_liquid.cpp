#include "io/export/host_liquid.h"

#include <glm/gtc/type_ptr.hpp>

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
      field_(*world.device, world.currentSurface().view()) {
  gatherFlow(world);
}

void HostLiquid::gatherFlow(WorldState& world) {
  flow_.assign(std::size_t{field().brickCount} / 8 * tileCells, vec4(0));
  const ParticleSnapshot particles = takeSnapshot(*world.device, world.simulation.solver.particles(), 1);
  for (std::size_t i = 0; i < particles.ids.size(); ++i) {
    const vec4 velocity(glm::make_vec3(particles.velocities[i].data()), 1);
    forCellsAround(glm::make_vec3(particles.positions[i].data()),
                   [&](ivec3 cell, float weight) { flow_[cellNumber(cell)] += weight * velocity; });
  }
}

bool HostLiquid::isInSolid(vec3 point) const {
  constexpr float skin = 1e-3f;  // A side that lies exactly on nodes covers them all, whatever the rounding.
  return nearestShape(solids_, point).distance < skin;
}

vec3 HostLiquid::velocityAt(vec3 point) const {
  constexpr int furthest = 4;  // No particle shapes the surface from further away.
  vec4 sum(0);
  forCellsAround(point, [&](ivec3 cell, float weight) { sum += weight * flow_[cellNumber(cell)]; });
  for (int reach = 1; !(sum.w > 1e-6f) && reach <= furthest; ++reach) {
    const ivec3 box(2 * reach + 1);
    for (uint i = 0; i < volumeOf(box); ++i)
      sum += flow_[cellNumber(ivec3(floor(point)) - reach + cellOfBox(box, i))];
  }
  return sum.w > 0 ? vec3(sum) / sum.w : vec3(0);
}

std::vector<ivec3> HostLiquid::wetCells() const {
  std::vector<ivec3> cells;
  for (uint cell = 0; cell < flow_.size(); ++cell) {
    if (flow_[cell].w > 0) cells.push_back(field().map.corners.at[cell / tileCells] + placeInTile(cell));
  }
  return cells;
}

}  // namespace meniscus
