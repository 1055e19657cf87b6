#include "sim/compiled_sources.h"

#include <numeric>

#include "core/vectors.h"
#include "liquid/sources/source_kernels.h"
#include "scene/body_checks.h"

namespace meniscus {
namespace {

uint firstOtherSource(const Scene& scene) { return scene.fills.size() + scene.emitters.size(); }

template <class Source>
SourceAttributes attributesOf(const Source& source, uint number, const Scene& scene) {
  return {.dye = source.color ? vec4(toVector(absorptionFor(*source.color)), 1) : vec4(0),
          .viscosity = float(source.viscosity.value_or(scene.liquid.viscosity) /
                             (scene.domain.cell * scene.domain.cell)),
          .birth = float(0 - scene.time.preroll),
          .source = number};
}

double volumeOfParticle(const Scene& scene) { return std::pow(scene.domain.cell, 3) / particlesPerCell; }

}  // namespace

std::vector<Shape> emitterShapesOf(const Scene& scene) {
  std::vector<Shape> shapes;
  for (const Emitter& emitter : scene.emitters) {
    if (emitter.shape) shapes.push_back(*emitter.shape);
  }
  return shapes;
}

std::vector<CompiledEmitter> compileEmitters(const Scene& scene, ShapeSet& shapes, const Bodies& bodies) {
  std::vector<CompiledEmitter> emitters;
  for (uint nextShape = 0; const Emitter& emitter : scene.emitters) {
    CompiledEmitter::Setting setting{
        .cell = scene.domain.cell,
        .attributes = attributesOf(emitter, scene.fills.size() + emitters.size(), scene),
        .seed = uint(scene.time.seed),
        .shapes = &shapes,
        .shape = emitter.shape ? nextShape++ : discEmitter};
    if (!emitter.parent.empty())
      setting.parent = [&bodies, solid = solidNamed("emitter", emitter.parent, scene)](double time) {
        return bodies.poseAt(solid, time);
      };
    emitters.emplace_back(emitter, std::move(setting)).placeShape(-scene.time.preroll);
  }
  return emitters;
}

std::vector<FillSettings> compileFills(const Scene& scene, const ShapeSet& fills) {
  std::vector<FillSettings> settings;
  for (uint number = 0; const Fill& fill : scene.fills) {
    const vec3 velocity = toVector(fill.velocity) / scene.domain.cell;
    const auto [low, high] = fills.bounds(number);
    settings.push_back({velocity, float(fill.noise) * length(velocity),
                        clamp(0.5f * leastOf(high - low), 3.0f, 8.0f), attributesOf(fill, number, scene)});
    ++number;
  }
  return settings;
}

void declareSourceAttributes(const Scene& scene, ParticleStore& particles) {
  const auto hasColor = [](const auto& source) { return source.color.has_value(); };
  if (std::ranges::any_of(scene.fills, hasColor) || std::ranges::any_of(scene.emitters, hasColor) ||
      (scene.start && !scene.start->dyes.empty()))
    particles.declareDye();
  if (!scene.emitters.empty()) particles.declareBirths(float(0 - scene.time.preroll));
  if (firstOtherSource(scene) + uint(scene.sea || scene.start) > 1)
    particles.declareSources(firstOtherSource(scene));
}

double startingParticles(const Scene& scene) {
  return scene.start ? std::accumulate(scene.start->volumes.begin(), scene.start->volumes.end(), 0.0) /
                           volumeOfParticle(scene)
                     : 0;
}

void forStartingBirths(const Scene& scene, glm::dvec3 zero, const Bounds& domain,
                       const std::function<void(const std::vector<Birth>&)>& take) {
  constexpr std::size_t batch = 1 << 18;
  const StartingLiquid& start = *scene.start;
  const double cell = scene.domain.cell;
  // Particles of this size keep the shares that they have beside solids.
  std::vector<float> volumes = start.volumes;
  const auto middle = volumes.begin() + std::ssize(volumes) / 4;
  std::ranges::nth_element(volumes, middle);
  const bool isSameSize = volumes.empty() || std::abs(*middle / volumeOfParticle(scene) - 1) < 0.5;

  std::vector<Birth> births;
  double owed = 0.5;
  glm::dvec3 place(0.5);
  for (std::size_t i = 0; i < start.positions.size(); ++i) {
    const double whole = start.volumes[i] / volumeOfParticle(scene);
    const double pieces = isSameSize ? std::max(std::round(whole), 1.0) : std::floor(owed += whole);
    if (!isSameSize) owed -= pieces;
    Birth birth{
        .velocity = glm::dvec3(toVector(start.velocities[i])) / cell,
        .attributes = attributesOf(Fill(), firstOtherSource(scene), scene),
        .share = isSameSize ? std::round(float(whole / pieces) * unitsPerParticle) / unitsPerParticle : 1,
        .shape = discEmitter};
    if (!start.dyes.empty())
      birth.attributes.dye = {start.dyes[i][0], start.dyes[i][1], start.dyes[i][2], start.dyes[i][3]};
    const vec3 centre = (toVector(start.positions[i]) - zero) / cell;
    for (int piece = 0; piece < int(pieces) && birth.share > 0 && isWithin(domain, centre); ++piece) {
      // The R3 sequence, over the cube that the particle stood for.
      place = fract(place + glm::dvec3(0.8191725133961645, 0.6710436067037893, 0.5497004779019703));
      birth.origin = clamp(centre + vec3(pieces > 1 ? 0.5 * std::cbrt(whole) * (place - 0.5) : glm::dvec3(0)),
                           domain.low, domain.high);
      births.push_back(birth);
    }
    if (births.size() >= batch) take(std::exchange(births, {}));
  }
  take(births);
}

}  // namespace meniscus
