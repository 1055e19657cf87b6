#include "io/export/volume_file.h"

#include <algorithm>

#include "geometry/shape_sdf.h"
#include "io/export/surface_mesh.h"
#include "io/export/vdb_module.h"
#include "platform/module.h"
#include "sim/world_state.h"
#include "surface/host_field.h"

namespace meniscus {

std::string vdbOf(WorldState& world, Mesher& mesher, const Shapes& solidsOnHost) {
  const auto [encode, problem] = findInModule("libmeniscus_vdb.so", "meniscusEncodeVdb");
  if (encode == nullptr)
    throw OutputError(std::string("a .vdb file needs Meniscus built with OpenVDB: ") + problem);

  const double cell = world.compiled.cell();
  const glm::dvec3 zero = world.compiled.zero();
  const Bounds domain = world.compiled.container().domain;
  const HostField field(*world.device, world.currentSurface().view());
  const HostLiquid liquid(world);
  const SurfaceMesh surface = surfaceMeshOf(world, liquid, mesher);
  const auto inCells = [&](VolumeSource::Vector point) {
    return vec3(point[0], point[1], point[2]) / float(cell);
  };
  VolumeSource source{
      surface.positions, surface.triangles, cell, cell / nodesPerCell, {zero.x, zero.y, zero.z}};
  std::ranges::transform(liquid.wetCells(), std::back_inserter(source.wetCells), [](ivec3 wet) {
    return std::array{wet.x, wet.y, wet.z};
  });
  source.holdsLiquid = [&](VolumeSource::Vector metres) {
    const vec3 point = inCells(metres);
    const vec3 inDomain = clamp(point, domain.low, domain.high);
    constexpr float skin =
        1e-3f;  // A side that lies exactly on nodes covers them all, whatever the rounding.
    return distance(point, inDomain) < 1e-3f && fieldAt(field.view(), inDomain) < 0 &&
           nearestShape(solidsOnHost, inDomain).distance >= skin;
  };
  source.velocityAt = [&](VolumeSource::Vector metres) {
    const vec3 velocity = float(cell) * liquid.traitsAt(inCells(metres)).velocity;
    return VolumeSource::Vector{velocity.x, velocity.y, velocity.z};
  };
  std::string bytes;
  reinterpret_cast<decltype(&meniscusEncodeVdb)>(encode)(source, bytes);
  return bytes;
}

}  // namespace meniscus
