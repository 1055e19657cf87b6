#include "io/export/surface_mesh.h"

#include "device/cpu/worker_pool.h"
#include "sim/world_state.h"

namespace meniscus {
namespace {

std::array<float, 3> toArray(vec3 vector) { return {vector.x, vector.y, vector.z}; }

void setTraits(const Traits& traits, std::size_t vertex, SurfaceMesh& mesh) {
  if (!mesh.colors.empty()) mesh.colors[vertex] = toArray(traits.color);
  mesh.vorticities[vertex] = toArray(traits.vorticity);
  mesh.ages[vertex] = traits.age;
  mesh.sources[vertex] = traits.source;
}

void makeRoomForTraits(std::size_t count, bool hasColors, SurfaceMesh& mesh) {
  mesh.colors.resize(hasColors ? count : 0);
  mesh.vorticities.resize(count);
  mesh.ages.resize(count);
  mesh.sources.resize(count);
}

}  // namespace

void setTraits(const std::vector<Traits>& traits, bool hasColors, SurfaceMesh& mesh) {
  makeRoomForTraits(traits.size(), hasColors, mesh);
  for (std::size_t vertex = 0; vertex < traits.size(); ++vertex) setTraits(traits[vertex], vertex, mesh);
}

SurfaceMesh surfaceMeshOf(WorldState& world, const HostLiquid& liquid, Mesher& mesher) {
  Device& device = *world.device;
  mesher.build({.field = world.currentSurface().view(),
                .solids = world.compiled.solids().view(),
                .domain = world.compiled.container().domain});
  const std::vector<MeshVertex> vertices = device.download(mesher.vertices().from(0), mesher.vertexCount());
  using Indices = std::array<std::uint32_t, 3>;
  SurfaceMesh mesh{
      .triangles = device.download(Span<Indices>{reinterpret_cast<Indices*>(mesher.triangles().from(0).at)},
                                   mesher.triangleCount())};
  for (auto* vectors : {&mesh.positions, &mesh.normals, &mesh.velocities}) vectors->resize(vertices.size());
  makeRoomForTraits(vertices.size(), liquid.hasColors(), mesh);

  const auto cell = float(world.compiled.cell());
  const WithWorkerPool with(&device.workers());
  parallelRanges(vertices.size(), 60, [&](uint begin, uint end) {
    for (uint i = begin; i < end; ++i) {
      const Traits traits = liquid.traitsAt(vertices[i].position);
      mesh.positions[i] = toArray(cell * vertices[i].position);
      mesh.normals[i] = toArray(vertices[i].normal);
      mesh.velocities[i] = toArray(cell * traits.velocity);
      setTraits(traits, i, mesh);
    }
  });
  return mesh;
}

}  // namespace meniscus
