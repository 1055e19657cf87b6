// Fails when a step leaves something for the next that a checkpoint does not hold.
#include "sim/saved_state.h"

#include <gtest/gtest.h>

#include "support/every_device.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

constexpr double frameTime = 1.0 / 30;

Scene smallDam() {
  Scene scene = tank({0.8, 0.6, 0.4}, 0.04);
  scene.fills.push_back({boxBetween({}, {0.32, 0.4, 0.4})});
  scene.render = {.size = {48, 32}, .samples = 1};
  return scene;
}

/// Bodies that rest, tumble and follow keyframes, liquid that comes and goes, and whitewater.
Scene busyDam() {
  Scene scene = smallDam();
  const Shape drum{.kind = ShapeKind::cylinder, .position = {0.6, 0.05, 0.1}, .radius = 0.07, .height = 0.1};
  scene.solids = {
      {.name = "drum", .shape = drum, .density = 3000},
      {.name = "crate", .shape = boxBetween({0.52, 0.12, 0.05}, {0.66, 0.22, 0.17}), .density = 400},
      {.name = "paddle",
       .shape = sphereAt({0.4, 0.1, 0.3}, 0.07),
       .keyframes = {{0}, {1, Vec3{0.7, 0.2, 0.3}}}},
  };
  scene.emitters = {{.position = {0.45, 0.5, 0.2}, .radius = 0.05, .speed = 2}};
  scene.drains = {{boxBetween({0, 0, 0}, {0.1, 0.1, 0.1})}};
  scene.whitewater = {.enabled = true, .amount = 5, .capacity = 2000};
  return scene;
}

void advance(World& world, int fromFrame, int toFrame) {
  for (int frame = fromFrame + 1; frame <= toFrame; ++frame) world.advanceTo(frame * frameTime);
}

void expectSameState(World& world, World& other) {
  const Record expected = saveState(world, Saved::checkpoint);
  const Record found = saveState(other, Saved::checkpoint);
  ASSERT_EQ(found.columns().size(), expected.columns().size());
  for (const auto& [name, column] : expected.columns())
    EXPECT_TRUE(found.columns().at(name) == column) << name;
}

/// Stops at two frames, and goes on from them in a new world and then in that used one.
void expectResumesExactly(const Scene& scene, const DeviceOptions& device = onCpu, int stride = 5) {
  World unbroken(scene, device);
  advance(unbroken, 0, stride);
  const Record early = saveState(unbroken, Saved::checkpoint);
  advance(unbroken, stride, 2 * stride);
  const Record late = saveState(unbroken, Saved::checkpoint);
  advance(unbroken, 2 * stride, 3 * stride);

  World resumed(scene, device);
  for (const auto& [record, frame] : {std::pair{&late, 2 * stride}, {&early, stride}}) {
    restoreState(resumed, *record);
    advance(resumed, frame, 3 * stride);
    EXPECT_EQ(resumed.stateHash(), unbroken.stateHash()) << "from frame " << frame;
    expectSameState(unbroken, resumed);
  }
}

TEST(Checkpoint, ResumesEachTransfer) {
  for (const Transfer transfer : {Transfer::apic, Transfer::flip, Transfer::pic, Transfer::aflip}) {
    Scene scene = smallDam();
    scene.liquid.transfer = transfer;
    expectResumesExactly(scene);
  }
}

TEST(Checkpoint, ResumesBodiesSourcesAndWhitewater) {
  expectResumesExactly(busyDam());

  World world(busyDam(), onCpu);
  advance(world, 0, 5);
  const Record record = saveState(world, Saved::checkpoint);
  EXPECT_FALSE(record.get<int>("contact.pair.x").empty());
  EXPECT_FALSE(record.get<float>("whitewater.life").empty());
  EXPECT_GT(record.value<std::uint64_t>("sources.removed"), 0u);
}

TEST(Checkpoint, ResumesTensionAndOpenSides) {
  Scene scene = smallDam();
  scene.liquid.surfaceTension = 5;
  scene.domain.open = {Side::plusZ};
  expectResumesExactly(scene);
}

TEST(Checkpoint, ResumesViscosity) {
  Scene scene = smallDam();
  scene.liquid.viscosity = 0.01;
  expectResumesExactly(scene);
}

TEST(Checkpoint, ResumesOnVulkan) {
  SKIP_WITHOUT_VULKAN();
  expectResumesExactly(busyDam(), onVulkan, 1);
}

TEST(Checkpoint, WithAnImpossibleValueIsRefused) {
  World world(busyDam(), onCpu);
  advance(world, 0, 5);
  const Record sound = saveState(world, Saved::checkpoint);
  const auto expectRefused = [&]<class T>(const char* name, T value) {
    Record damaged = sound;
    std::vector<T> column = sound.get<T>(name);
    column.at(0) = value;
    damaged.put(name, column);
    EXPECT_THROW(checkSavedValues(world, damaged), InputError) << name;
  };
  expectRefused("liquid.offset.y", 8.5f);
  expectRefused("liquid.tile.corner.y", 20);
  expectRefused("liquid.volume", -1.0f);
  expectRefused("whitewater.position.x", -1.0f);
  expectRefused("whitewater.kind", 3u);
  expectRefused("liquid.velocity.z", NAN);
  expectRefused("solid.position.x", HUGE_VAL);
  expectRefused("emitter.0.owed", 1e20);
  EXPECT_NO_THROW(checkSavedValues(world, sound));
}

TEST(SavedFrame, GivesThePictureAndVolumeOfItsMoment) {
  World live(busyDam(), onCpu);
  advance(live, 0, 8);
  World loaded(busyDam(), onCpu);
  loaded.render();
  restoreState(loaded, saveState(live, Saved::frame));
  EXPECT_EQ(loaded.measure().volume, live.measure().volume);
  EXPECT_TRUE(loaded.render().rgba == live.render().rgba);
}

}  // namespace
}  // namespace meniscus::test
