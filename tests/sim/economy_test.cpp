// Work that a step leaves out, which must change nothing.
#include <gtest/gtest.h>

#include <set>

#include "sim/saved_state.h"
#include "sim/world_state.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

/// Down a long hall a blob flies at a ramp, while a ball rolls in from afar and a jet starts late.
Scene longHall() {
  Scene scene = tank({32, 2.4, 4}, 0.1);
  scene.fills.push_back({sphereAt({20.4, 0.9, 3.1}, 0.4), {-24, 0, -5}});
  scene.emitters.push_back(
      {.position = {2, 1, 1}, .direction = {1, 1, 1}, .radius = 0.15, .speed = 5, .start = 0.5});
  scene.solids.push_back({.shape = {.position = {11, 0, 1}, .rotation = {20, 30, 0}, .size = {2, 0.8, 2}}});
  scene.solids.push_back(
      {.shape = sphereAt({5, 0.4, 1}, 0.4), .keyframes = {{0, Vec3{5, 0.4, 1}}, {0.6, Vec3{14, 0.4, 1}}}});
  addProbe(scene, ProbeKind::front);
  for (const double x : {0.5, 11.0, 20.4, 31.0}) {
    addProbe(scene, ProbeKind::height, {.position = {x, 0.9, 3.1}});
    addProbe(scene, ProbeKind::pressure, {.position = {x, 0.9, 3.1}});
  }
  return scene;
}

const Solver& solverOf(World& world) { return stateOf(world).simulation.solver; }

TEST(Economy, TilesFollowTheLiquidAndTheirSlotsChangeNoBit) {
  for (const double viscosity : {0.0, 0.05}) {
    Scene scene = longHall();
    scene.liquid.viscosity = viscosity;
    scene.whitewater.enabled = true;
    World unbroken(scene, onCpu);
    std::set<int> lowEnds;
    int shuffled = 0;
    for (int frame = 1; frame < 8; ++frame) {
      // A new world gives the same tiles other slots, and cuts them all afresh.
      World resumed(scene, onCpu);
      restoreState(resumed, saveState(unbroken, Saved::checkpoint));
      const TileTable& tiles = solverOf(unbroken).tiles().table();
      ASSERT_EQ(solverOf(resumed).tiles().table().tiles(), tiles.tiles());
      shuffled += solverOf(resumed).tiles().table().slots() != tiles.slots() ? 1 : 0;
      lowEnds.insert(tiles.cells().low.x);
      EXPECT_LT(tiles.size(), 41 * 4 * 6 / 3) << "a third of the hall";

      for (World* world : {&unbroken, &resumed}) world->advanceTo(0.1 * frame);
      ASSERT_EQ(resumed.stateHash(), unbroken.stateHash()) << frame;
      const Measurements actual = resumed.measure();
      const Measurements expected = unbroken.measure();
      EXPECT_EQ(actual.volume, expected.volume);
      EXPECT_EQ(actual.kineticEnergy, expected.kineticEnergy);
      EXPECT_EQ(actual.whitewater->spray, expected.whitewater->spray);
      for (std::size_t probe = 0; probe < expected.probes.size(); ++probe)
        EXPECT_EQ(actual.probes[probe].value, expected.probes[probe].value) << probe;
    }
    EXPECT_GE(lowEnds.size(), 3);
    EXPECT_GE(shuffled, 5);
  }
}

}  // namespace
}  // namespace meniscus::test
