// The liquid for a host's renderer.
#include "device/lender.h"
#include "grid/tile_kernels.h"
#include "sim/geometry_kernels.h"
#include "sim/world_state.h"
#include "surface/mesher.h"

namespace meniscus {

static_assert(sizeof(MeshVertex) == sizeof(SurfaceVertex) && sizeof(PackedPoint) == sizeof(LiquidPoint) &&
              sizeof(PackedBrick) == sizeof(FieldBrick));

struct LentGeometry {
  explicit LentGeometry(WorldState& state) : world(&state), lender(*state.device) {}

  void lendMesh(Geometry& geometry);
  SharedArray lendPoints(Buffer<PackedPoint>& points, const DiffuseParticles& source, uint count);
  void lendField(Geometry& geometry);

  WorldState* world;
  Lender lender;
  std::optional<Mesher> mesher;
  std::optional<std::uint64_t> meshedAt;  ///< The world's count of changes then.
  Buffer<PackedPoint> particles;
  Buffer<PackedPoint> whitewater;
  Buffer<PackedBrick> bricks;
  Buffer<float> nodes;
};

void LentGeometry::lendMesh(Geometry& geometry) {
  if (!mesher) mesher.emplace(*world->device);
  if (meshedAt != world->changes) {
    const Solver& solver = world->simulation.solver;
    mesher->build({.field = world->currentSurface().view(),
                   .solids = world->compiled.solids().view(),
                   .domain = solver.container().domain,
                   .grid = solver.grid(),
                   .velocity = solver.transferredVelocity(),
                   .scale = float(world->compiled.cell()),
                   .zero = world->compiled.zero()});
    meshedAt = world->changes;
  }
  geometry.vertices = lender.lend(mesher->vertices(), mesher->vertexCount());
  geometry.triangles = lender.lend(mesher->triangles(), mesher->triangleCount());
}

SharedArray LentGeometry::lendPoints(Buffer<PackedPoint>& points, const DiffuseParticles& source,
                                     uint count) {
  world->device->reserve(points, count);
  world->device->run(PackPointsArgs{.source = source,
                                    .points = points,
                                    .zero = world->compiled.zero(),
                                    .cell = float(world->compiled.cell()),
                                    .isLiquid = source.kind.at == nullptr},
                     count);
  return lender.lend(points, count);
}

void LentGeometry::lendField(Geometry& geometry) {
  Device& device = *world->device;
  const Field field = world->currentSurface().view();
  const uint brickCount = field.brickCount - 8;
  const uint nodeCount = brickNodes * device.download(Uints{field.slots.at + field.brickCount}, 1)[0];
  device.reserve(bricks, brickCount);
  device.reserve(nodes, nodeCount);
  device.clear(nodes);
  device.run(PackBricksArgs{.field = field,
                            .bricks = bricks,
                            .zero = world->compiled.zero(),
                            .cell = float(world->compiled.cell())},
             brickCount);
  device.run(CopyWordsArgs{.source = asWords(field.nodes), .target = asWords(Floats(nodes))}, nodeCount);
  geometry.bricks = lender.lend(bricks, brickCount);
  geometry.nodes = lender.lend(nodes, nodeCount);
  geometry.nodeSpacing = world->compiled.cell() / nodesPerCell;
}

Geometry World::geometry(const GeometryRequest& request) {
  WorldState& state = idle();
  state.requireAlone("lend its geometry");
  if (!state.geometry) state.geometry = std::make_shared<LentGeometry>(state);
  LentGeometry& lent = *state.geometry;
  lent.lender.takeBack(request.after);

  Geometry geometry;
  if (request.mesh) lent.lendMesh(geometry);
  if (request.field) lent.lendField(geometry);
  if (const ParticleStore& particles = state.simulation.solver.particles(); request.particles)
    geometry.particles =
        lent.lendPoints(lent.particles, {.particles = particles.sorted()}, particles.count());
  if (const std::optional<DiffusePool>& pool = state.simulation.whitewater; pool && request.whitewater)
    geometry.whitewater = lent.lendPoints(lent.whitewater, pool->diffuse(),
                                          state.device->download(pool->count().counter, 1)[0]);
  geometry.ready = lent.lender.signal();
  return geometry;
}

}  // namespace meniscus
