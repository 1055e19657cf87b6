#include "scene/moved_scene.h"
#include "scene/value_checks.h"
#include "sim/surface_sample_kernels.h"
#include "sim/world_state.h"

namespace meniscus {
namespace {

SurfaceSample inMetres(const PointSample& sample, const CompiledScene& compiled) {
  const double cell = compiled.cell();
  return {.isInside = sample.isInside != 0,
          .level =
              sample.level == noLevel ? std::nullopt : std::optional(sample.level * cell + compiled.zero().y),
          .normal = toPublic(sample.normal),
          .velocity = toPublic(glm::dvec3(sample.velocity) * cell)};
}

}  // namespace

std::vector<SurfaceSample> World::sampleSurface(std::span<const Vec3> points) {
  const CompiledScene& compiled = state_->compiled;
  std::vector<vec3> inCells(points.size());
  std::ranges::transform(points, inCells.begin(), [&](const Vec3& point) {
    checkPosition("points", point);
    return compiled.inCells(movedBy(point, -compiled.zero()));
  });

  Device& device = *state_->device;
  const ParticleStore& particles = state_->simulation.solver.particles();
  const Buffer<vec3> stored = device.store(inCells);
  const Buffer<PointSample> found = device.allocate<PointSample>(points.size());
  device.run(SampleLiquidArgs{.field = state_->currentSurface().view(),
                              .particles = particles.sorted(),
                              .bins = particles.bins(),
                              .solids = compiled.solids().view(),
                              .points = stored,
                              .samples = found,
                              .domain = compiled.container().domain},
             found.size());

  std::vector<SurfaceSample> samples(points.size());
  std::ranges::transform(device.download(found), samples.begin(),
                         [&](const PointSample& sample) { return inMetres(sample, compiled); });
  return samples;
}

}  // namespace meniscus
