// Colours that the liquid carries.
#include <gmock/gmock.h>

#include "meniscus/export.h"
#include "meniscus/view.h"
#include "sim/world_state.h"

#include "support/figures.h"
#include "support/pictures.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

constexpr Color yellow{0.95, 0.9, 0.3};
constexpr Color blue{0.4, 0.8, 0.95};

/// The litres of each, from the absorption that the particles carry.
glm::dvec2 litresOfEach(World& world) {
  const AttributeTable& table = stateOf(world).simulation.solver.particles().attributes();
  const std::vector<float> volumes = world.particles().volumes;
  const std::vector<float> dye = stateOf(world).device->download(
      table.streams<float>("dye", AttributeTable::Set::current), 3 * table.stride());
  glm::dvec2 sum(0);
  for (std::size_t i = 0; i < volumes.size(); ++i)
    sum += 1000.0 * volumes[i] * glm::dvec2(dye[i], dye[2 * table.stride() + i]);
  const Color first = absorptionFor(yellow);
  const Color second = absorptionFor(blue);
  return inverse(glm::dmat2(first.red, first.blue, second.red, second.blue)) * sum;
}

/// What passes straight down through the liquid to a glowing plane, without refraction.
glm::dvec3 transmittance(World& world, const Scene& scene) {
  glm::dvec3 sum(0);
  for (const auto& [red, green, ofBlue] : View(world).renderLayers().radiance)
    sum += glm::dvec3(red, green, ofBlue);
  return sum / double(scene.render.size[0] * scene.render.size[1]);
}

Scene overALamp(Vec3 size, double cell) {
  Scene scene = tank(size, cell);
  scene.liquid.index = 1;
  scene.solids = {{.shape = {.kind = ShapeKind::plane, .position = {0, 1e-4, 0}}}};
  scene.solids[0].material = Material::emissive;
  scene.solids[0].color = {1, 1, 1};
  scene.lights = {{.intensity = 0}};
  scene.camera = fromAbove(size.x / 2, size.z / 2, 0, 16, size.z / 40);
  scene.render = {.size = {16, 16}, .samples = 16, .denoiser = Denoiser::none};
  return scene;
}

void expectBeerLambert(const glm::dvec3& measured, double ofYellow, double ofBlue) {
  const auto through = [](const Color& color, double depth) {
    return pow(toVector(color), glm::dvec3(depth / colorDepth));
  };
  const glm::dvec3 expected = through(yellow, ofYellow) * through(blue, ofBlue);
  for (int part = 0; part < 3; ++part)
    expectFigure(std::array{"red", "green", "blue"}[part] + std::string(" that passes"), measured[part],
                 expected[part], 0.03);
}

TEST(Colors, TwoThatAreStirredKeepTheirAmountsAndMixByBeerAndLambert) {
  Scene scene = overALamp({0.225, 0.15, 0.2}, quickOrFull(0.0125, 0.00625));
  scene.liquid.mixing = 5;
  scene.fills = {{.shape = boxBetween({}, {0.075, 0.05, 0.2}), .color = yellow},
                 {.shape = boxBetween({0.075, 0, 0}, {0.225, 0.05, 0.2}), .color = blue}};
  scene.forces = {
      {.shape = boxBetween({}, {0.3, 0.2, 0.3}),
       .kind = ForceKind::turbulence,
       .strength = 1.5,
       .eddySize = 0.15,
       .stop = 4},
      {.shape = boxBetween({}, {0.3, 0.2, 0.3}), .kind = ForceKind::drag, .strength = 10, .start = 4}};
  World world(scene, onCpu);
  const glm::dvec2 before = litresOfEach(world);
  EXPECT_LT(distance(before, glm::dvec2(0.75, 1.5)), 0.02);
  world.advanceTo(5);
  const glm::dvec2 change = 100.0 * (litresOfEach(world) / before - 1.0);
  expectFigure("change in the amount of yellow, %", change.x, 0, 0.1);
  expectFigure("change in the amount of blue, %", change.y, 0, 0.1);
  expectBeerLambert(transmittance(world, scene), 0.05 / 3, 0.1 / 3);
}

TEST(Colors, LayersMultiply) {
  Scene scene = overALamp({0.2, 0.2, 0.2}, 0.01);
  scene.fills = {{.shape = boxBetween({}, {0.2, 0.04, 0.2}), .color = yellow},
                 {.shape = boxBetween({0, 0.04, 0}, {0.2, 0.1, 0.2})}};
  scene.liquid.color = blue;
  World world(scene, onCpu);
  expectBeerLambert(transmittance(world, scene), 0.04, 0.06);
}

TEST(Colors, AreKeptWhereParticlesMergeAndSplit) {
  Scene scene = tank({0.4, 1.2, 0.4}, 0.025);
  scene.fills = {{.shape = boxBetween({}, {0.17, 0.9, 0.4}), .color = yellow},
                 {.shape = boxBetween({0.17, 0, 0}, {0.4, 0.8, 0.4}), .color = blue}};
  World world(scene, onCpu);
  const glm::dvec2 before = litresOfEach(world);
  const std::uint64_t particles = world.measure(WithSurface::no).particles;
  world.advanceTo(0.8);
  EXPECT_NE(world.measure(WithSurface::no).particles, particles);
  EXPECT_LT(distance(litresOfEach(world) / before, glm::dvec2(1)), 1e-4);
}

TEST(ExportedSurface, HasColourAgeSourceAndVorticity) {
  World world(sceneFromText(R"(
    domain = { size = [1, 1, 0.4], cell = 0.025, gravity = [0, 0, 0] }
    time.duration = 1
    fill = [{ size = [0.2, 0.2, 0.2], position = [0.2, 0.5, 0.2], color = [0.1, 0.5, 0.9] }]
    emitter = [{ position = [0.7, 0.9, 0.2], radius = 0.06, speed = 2, color = [0.8, 0.3, 0.2] }]
  )"),
              onCpu);
  world.advanceTo(0.3);
  const SurfaceMesh mesh = Exporter(world).surface();
  ASSERT_GT(mesh.positions.size(), 1000);
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    const bool isStream = mesh.positions[i][0] > 0.5;
    ASSERT_EQ(mesh.sources[i], isStream);
    ASSERT_NEAR(mesh.colors[i][0], isStream ? 0.8 : 0.1, 1e-3);
    ASSERT_NEAR(mesh.ages[i], isStream ? (0.9 - mesh.positions[i][1]) / 2 : 0.3, 0.02);
    ASSERT_NEAR(mesh.vorticities[i][2], 0, 3);
  }
}

}  // namespace
}  // namespace meniscus::test
