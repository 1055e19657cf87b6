#include "io/export/wet_points.h"

#include "geometry/mesh/shape_mesh.h"
#include "geometry/surfels.h"
#include "sim/world_state.h"

namespace meniscus {
namespace {

/// In the world.
std::vector<vec3> pointsOn(const WorldState& world, uint solid, const Bounds& mapped) {
  const ShapeSet& shapes = world.compiled.solids();
  const Scene& scene = world.compiled.scene();
  PlacedShape placed{
      .kind = planeShape, .position = {0, world.compiled.stage().low.y, 0}, .worldFromShape = mat3(1)};
  std::vector<Surfel> surfels;
  if (solid == scene.solids.size()) {
    surfels = surfelsOf(placed, {mapped.low - placed.position, mapped.high - placed.position});
  } else if (placed = shapes.poses()[solid]; const DeformingMesh* mesh = shapes.deforming(solid)) {
    surfels = mesh->surfelsOf(mesh->trianglesOf(mesh->verticesAt(world.simulation.time)));
  } else {
    surfels = placed.kind == meshShape
                  ? surfelsOf(meshOf(scene.solids[solid].shape, scene.domain.cell), mapped)
                  : surfelsOf(placed, mapped);
  }
  std::vector<vec3> points(surfels.size());
  std::ranges::transform(surfels, points.begin(),
                         [&](const Surfel& surfel) { return pointInWorld(placed, surfel.centre); });
  return points;
}

}  // namespace

Points wetPointsOf(const WorldState& world) {
  const Wetting& wetting = world.simulation.wetting;
  Points points{.positions = {.needsDoubles = world.compiled.isFarOut()}};
  std::vector<float> wetness;
  std::vector<uint> solids;
  for (uint solid = 0; solid <= world.compiled.scene().solids.size(); ++solid) {
    const Bounds mapped = wetting.mappedPartOf(solid);
    if (mapped.low.x > mapped.high.x) continue;
    const std::vector<vec3> places = pointsOn(world, solid, mapped);
    std::ranges::copy(wetting.read(solid, places, world.simulation.time), std::back_inserter(wetness));
    solids.resize(wetness.size(), solid);
    for (const vec3 place : places) {
      const glm::dvec3 given = world.compiled.zero() + glm::dvec3(place) * world.compiled.cell();
      points.positions.points.push_back({given.x, given.y, given.z});
    }
  }
  points.velocities.resize(solids.size());
  points.attributes = {{"wetness", std::move(wetness)}, {"solid", std::move(solids)}};
  return points;
}

}  // namespace meniscus
