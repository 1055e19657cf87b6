// The liquid must not depend on the length of the step.
#include <numbers>

#include "liquid/trial.h"
#include "support/extremes.h"

namespace meniscus::test {
namespace {

/// In % a period, of the first mode of a tank that starts with a tilted surface.
double lossOfStandingWave(double length, double depth, double fps, int periods) {
  const double cell = length / 40;
  Scene scene = tank({length, 1.4 * depth, 2 * cell}, cell);
  scene.fills = {{{.kind = ShapeKind::plane, .position = {length / 2, depth, 0}, .rotation = {0, 0, 2}}}};
  // At the third mode's nodes.
  for (const double x : {length / 6, 5 * length / 6})
    addProbe(scene, ProbeKind::height, {.position = {x, 0, cell}});
  const double wavenumber = std::numbers::pi / length;
  const double frequency = std::sqrt(9.81 * wavenumber * std::tanh(wavenumber * depth));
  const double period = 2 * std::numbers::pi / frequency;

  World world(scene, onCpu);
  std::vector<glm::dvec2> phasors(periods);
  constexpr int samples = 24;
  for (int sample = 0; sample < samples * periods; ++sample) {
    const double time = sample * period / samples;
    for (int steps = int(std::ceil((time - world.time()) * fps)); steps > 0; --steps)
      world.advanceTo(world.time() + (time - world.time()) / steps);
    phasors[sample / samples] += (probeValue(world, 1) - probeValue(world, 0)) *
                                 glm::dvec2(std::cos(frequency * time), std::sin(frequency * time));
  }
  return 100 *
         (1 - std::pow(glm::length(phasors.back()) / glm::length(phasors.front()), 1.0 / (periods - 1)));
}

TEST(FrameRate, AStandingWaveKeepsItsHeightAtAnyStep) {
  for (const int fps : quickOrFull<std::vector<int>>({20, 500}, {20, 125, 500, 960, 2000})) {
    const std::string steps = fps == 20 ? "the automatic step" : std::to_string(fps) + " steps a second";
    expectFigure("at " + steps + ", loss a period, %", lossOfStandingWave(1, 0.5, fps, quickOrFull(5, 11)), 0,
                 0.5);
  }
}

TEST(FrameRate, SoDoesOneInAShallowerAndSmallerTank) {
  expectFigure("loss a period, %", lossOfStandingWave(0.73, 0.29, 240, 5), 0, 0.5);
}

struct Impact {
  double kineticEnergy = 0;
  double energy = 0;
  double runUp = 0;
};

Impact impactOfDam(int fps) {
  Scene scene = damScene(0.04);
  scene.domain.size.z = quickOrFull(0.12, 1.0);
  addProbe(scene, ProbeKind::height, {.position = {3.19, 0, scene.domain.size.z / 2}});
  World world(scene, onCpu);
  Impact impact;
  for (int frame = 1; frame <= 3 * fps / 2; ++frame) {
    world.advanceTo(double(frame) / fps);
    if (30 * frame % fps >= 30) continue;
    const Measurements now = world.measure(WithSurface::no);
    impact.runUp = maxOrNan(impact.runUp, now.probes[0].value.value());
    if (frame != fps) continue;
    impact.kineticEnergy = now.kineticEnergy;
    impact.energy = now.kineticEnergy + now.potentialEnergy;
  }
  return impact;
}

TEST(FrameRate, TheDamHitsTheWallAlikeInSlowMotion) {
  const Impact usual = impactOfDam(30);
  const Impact slow = impactOfDam(1000);
  expectWithin("energy at 1 s and 1,000 fps, J, against 30 fps", slow.energy, usual.energy, 0.05);
  expectWithin("its kinetic part, J", slow.kineticEnergy, usual.kineticEnergy, 0.05);
  expectWithin("run-up, m", slow.runUp, usual.runUp, 0.05);
}

TEST(FrameRate, ThickLiquidSlumpsAsAPlanarStretch) {
  for (const int fps : {24, 960}) {
    Scene scene = tank({0.4, 0.06, 0.01}, 0.005);
    scene.domain.slip = 1;
    scene.liquid = {.viscosity = 0.05, .surfaceTension = 0};
    scene.fills = {{boxBetween({}, {0.16, 0.04, 0.01})}};
    addProbe(scene, ProbeKind::height, {.position = {0.01, 0, 0.005}});
    World world(scene, onCpu);
    for (int frame = 1; frame <= fps; ++frame) world.advanceTo(double(frame) / fps);
    // 1 / H = 1 / H₀ + g t / 8ν.
    expectWithin("at " + std::to_string(fps) + " fps, height, mm", 1000 * probeValue(world),
                 1000 / (25 + 9.81 / 0.4), 0.04);
  }
}

}  // namespace
}  // namespace meniscus::test
