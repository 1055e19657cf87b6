// Domains that are vast, or far from zero.
#include <gtest/gtest.h>

#include "meniscus/export.h"
#include "meniscus/view.h"
#include "scene/moved_scene.h"
#include "sim/saved_state.h"
#include "sim/world_state.h"
#include "support/every_device.h"
#include "support/scenes.h"
#include "support/scratch_folder.h"

namespace meniscus::test {
namespace {

using glm::dvec3;

std::size_t tilesIn(World& world) { return stateOf(world).simulation.solver.tiles().table().size(); }

/// With one of everything that has a place.
Scene busyTank() {
  Scene scene = tank({1, 0.75, 0.5}, 0.0625, 0.25);
  scene.fills.push_back({sphereAt({0.25, 0.5, 0.25}, 0.125)});
  scene.solids.push_back({.name = "ball", .shape = sphereAt({0.75, 0.25, 0.25}, 0.125), .density = 500});
  scene.solids.push_back({.name = "paddle",
                          .shape = boxBetween({0.375, 0, 0}, {0.5, 0.5, 0.25}),
                          .keyframes = {{0}, {1, Vec3{0.5, 0.25, 0.125}}}});
  scene.joints.push_back({.kind = JointKind::rope, .solid = "ball", .anchor = Vec3{0.75, 0, 0.25}});
  scene.emitters.push_back({.position = {0.875, 0.625, 0.125}, .radius = 0.0625});
  scene.drains.push_back({boxBetween({}, {0.125, 0.0625, 0.125})});
  scene.forces.push_back(
      {.shape = sphereAt({0.25, 0.125, 0.25}, 0.25), .kind = ForceKind::vortex, .strength = 2});
  addProbe(scene, ProbeKind::pressure, {.position = {0.25, 0.125, 0.25}});
  addProbe(scene, ProbeKind::front);
  scene.lights = {{.kind = LightKind::spot, .position = {0.5, 2, 0.25}}, {.kind = LightKind::sky}};
  scene.camera = {Vec3{0.5, 1, 2}, Vec3{0.5, 0.25, 0.25}};
  scene.render.size = {32, 24};
  return scene;
}

TEST(Origin, MovesEveryPlaceAndChangesNothingElse) {
  const ScratchFolder scratch;
  const dvec3 shift(4'000'000, -512, 300'000);  // Exact in doubles, with every place of the scene.
  World near(busyTank(), onCpu);
  World far(movedBy(busyTank(), shift), onCpu);
  EXPECT_EQ(estimate(movedBy(busyTank(), shift)).warnings, estimate(busyTank()).warnings);
  near.moveSolid("paddle", {0.5, Vec3{0.5, 0.25, 0.25}});
  far.moveSolid("paddle", {0.5, movedBy(Vec3{0.5, 0.25, 0.25}, shift)});
  for (World* world : {&near, &far}) world->advanceTo(0.3);
  ASSERT_EQ(far.stateHash(), near.stateHash());
  EXPECT_EQ(far.render().rgba, near.render().rgba);

  const auto expectMoved = [&](dvec3 there, dvec3 here) { EXPECT_LT(distance(there - shift, here), 1e-6); };
  const Measurements there = far.measure();
  const Measurements here = near.measure();
  EXPECT_EQ(there.potentialEnergy, here.potentialEnergy);
  EXPECT_EQ(there.probes[0].value, here.probes[0].value);
  EXPECT_NEAR(there.probes[1].value.value() - shift.x, here.probes[1].value.value(), 1e-6);
  expectMoved(toVector(there.bodies[0].position), toVector(here.bodies[0].position));
  const auto [x, y, z] = far.particles().exactPositions.at(7);
  const auto [u, v, w] = near.particles().positions.at(7);
  expectMoved({x, y, z}, {u, v, w});
  const Vec3 point{0.25, 0.125, 0.375};
  EXPECT_NEAR(far.sampleSurface(std::array{movedBy(point, shift)})[0].level.value() - shift.y,
              near.sampleSurface(std::array{point})[0].level.value(), 1e-6);
  expectMoved(toVector(View(far).sightline(3, 4).origin), toVector(View(near).sightline(3, 4).origin));
  EXPECT_NEAR(View(far).project(movedBy(point, shift)).value().x, View(near).project(point).value().x, 1e-6);

  Exporter(far).writeFrame(0, {.format = ExportFormat::obj}, ".");
  std::istringstream text(readFile(Exporter(far).filesOf(0, {.format = ExportFormat::obj}).at(0)));
  text.ignore(1000, '\n').ignore(2);
  dvec3 vertex;
  text >> vertex.x >> vertex.y >> vertex.z;
  const auto [a, b, c] = Exporter(near).surface().positions.at(0);
  expectMoved(vertex, {a, b, c});
}

/// A block falls on a box, about a point of the floor.
Scene splashAt(Vec3 size, dvec3 place) {
  Scene scene = tank(size, 0.03125);
  scene.fills.push_back({boxBetween({-0.25, 0.25, -0.125}, {0.125, 0.5, 0.125})});
  scene.solids.push_back(
      {.shape = {.position = {0, 0, 0}, .rotation = {0, 30, 0}, .size = {0.25, 0.25, 0.25}}});
  scene.whitewater.enabled = true;
  scene.camera = {Vec3{0.5, 0.6, 1}, Vec3{0, 0.1, 0}};
  scene.render.size = {32, 24};
  scene = movedBy(scene, place);
  scene.domain.origin = {};
  return scene;
}

TEST(VastDomain, TheFarCornerOfAMillionCellsIsAsGoodAsASmallDomain) {
  for (const DeviceOptions& device : {onCpu, onVulkan}) {
    if (device.kind == DeviceKind::vulkan) SKIP_WITHOUT_VULKAN();
    const double side = 1e6 * 0.03125;
    World small(splashAt({4, 1, 4}, {2, 0, 2}), device);
    World vast(splashAt({side, side, side}, {side - 2, 0, side - 2}), device);
    for (World* world : {&small, &vast}) world->advanceTo(0.35);
    const Measurements expected = small.measure();
    const Measurements found = vast.measure();
    EXPECT_NEAR(found.kineticEnergy, expected.kineticEnergy, 0.005 * expected.kineticEnergy);
    EXPECT_NEAR(found.volume.value(), expected.volume.value(), 0.005 * expected.volume.value());
    EXPECT_NEAR(double(tilesIn(vast)), double(tilesIn(small)), 0.1 * double(tilesIn(small)));
    const SurfaceMesh mesh = Exporter(vast).surface();
    EXPECT_NEAR(double(mesh.triangles.size()), double(Exporter(small).surface().triangles.size()),
                0.03 * double(mesh.triangles.size()));
    if (device.kind == DeviceKind::cpu) {
      EXPECT_EQ(vast.render().width, 32);
    }
  }
}

TEST(VastDomain, DropsAtBothEndsCreepAsFarAsTheirSpeedTakesThem) {
  // A step's move is a thousandth of the gap between floats at the far end.
  Scene scene = tank({100'000, 2, 2}, 0.1);
  scene.domain.gravity = {};
  scene.liquid.surfaceTension = 0;
  scene.time.step = 0.01;
  for (const double x : {1.0, 99'990.0})
    scene.fills.push_back({boxBetween({x, 0.8, 0.8}, {x + 0.05, 0.85, 0.85}), {0.001, 0, 0}});
  World world(scene, onCpu);
  const auto placeOfEach = [](World& of) {
    glm::dvec2 places(0);
    for (const auto& position : of.particles().exactPositions) places[position[0] > 10 ? 1 : 0] = position[0];
    return places;
  };
  const glm::dvec2 before = placeOfEach(world);
  world.advanceTo(1);
  World resumed(scene, onCpu);
  restoreState(resumed, saveState(world, Saved::checkpoint));
  EXPECT_NEAR(placeOfEach(resumed).x - before.x, 0.001, 1e-5);
  EXPECT_NEAR(placeOfEach(resumed).y - before.y, 0.001, 1e-5);
  EXPECT_LT(tilesIn(world), 60);
}

TEST(VastDomain, AirUnderASlabFarAboveTheFloorBearsItsWeight) {
  // Between the slab and the floor are tiles that no particle is near.
  Scene scene = tank({0.8, 100, 0.8}, 0.1);
  scene.fills.push_back({boxBetween({0, 6, 0}, {0.8, 6.8, 0.8})});
  World world(scene, onCpu);
  const double before = world.measure().potentialEnergy;
  const double weight = before / 6.4;

  // It swings on the air's spring, to twice the depth at which it would rest, less a little for damping and
  // for the
  // air growing stiffer.
  const double resting = 6 * 998.207 * 9.81 * 0.8 / (1.4 * 101'325);
  world.advanceTo(glm::pi<double>() * std::sqrt(resting / 9.81));
  EXPECT_NEAR((before - world.measure().potentialEnergy) / weight, 1.75 * resting, 0.25 * resting)
      << "free fall is 4.9 times";
}

TEST(Storage, GrowsWithWhatIsEmittedAndNotWithTheDuration) {
  Scene scene = tank({50, 2, 50}, 0.05);
  scene.time.duration = 3000;
  scene.emitters.push_back({.position = {25, 0.5, 25}, .radius = 0.2, .speed = 4});
  World world(scene, onCpu);
  const ParticleStore& store = stateOf(world).simulation.solver.particles();
  EXPECT_EQ(store.capacity(), 0);
  world.advanceTo(0.5);
  EXPECT_NEAR(store.count(), glm::pi<double>() * 0.04 * 4 * 0.5 * 8 / 1.25e-4, 2);
  EXPECT_LT(store.capacity(), 1.6 * store.count());
}

}  // namespace
}  // namespace meniscus::test
