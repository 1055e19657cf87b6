#include "io/export/volume_file.h"

#include <algorithm>

#include "io/export/surface_mesh.h"
#include "io/export/vdb_module.h"
#include "platform/module.h"

namespace meniscus {

std::string vdbOf(const HostLiquid& liquid, double cell, glm::dvec3 zero) {
  const auto [encode, problem] = findInModule("libmeniscus_vdb.so", "meniscusEncodeVdb");
  if (encode == nullptr)
    throw OutputError(std::string("a .vdb file needs Meniscus built with OpenVDB: ") + problem);

  const SurfaceMesh surface = surfaceMeshOf(liquid, float(cell));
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
    const vec3 inDomain = clamp(point, liquid.domain().low, liquid.domain().high);
    return distance(point, inDomain) < 1e-3f && liquid.holds(inDomain);
  };
  source.velocityAt = [&](VolumeSource::Vector metres) {
    const vec3 velocity = float(cell) * liquid.velocityAt(inCells(metres));
    return VolumeSource::Vector{velocity.x, velocity.y, velocity.z};
  };
  std::string bytes;
  reinterpret_cast<decltype(&meniscusEncodeVdb)>(encode)(source, bytes);
  return bytes;
}

}  // namespace meniscus
