// The volume ledger against what the particles hold.
#include "sim/saved_state.h"
#include "sim/world_state.h"
#include "support/every_device.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

/// The fill's sides cut through sites, so that some particles are not whole. Part of the jet is born in a
/// solid.
Scene leakyTank() {
  Scene scene = tank({0.6, 0.5, 0.3}, 0.05);
  scene.domain.open = {Side::plusX};
  scene.fills = {{boxBetween({0.11, 0.04, 0}, {0.56, 0.21, 0.3})}};
  scene.drains = {{sphereAt({0.2, 0, 0.15}, 0.08)}};
  scene.solids = {{.shape = boxBetween({0.3, 0.35, 0}, {0.45, 0.45, 0.3})}};
  scene.emitters = {{.position = {0.3, 0.4, 0.15}, .direction = {0, -1, 0}, .radius = 0.06, .speed = 1}};
  return scene;
}

void expectBalancedAtEveryStep(const DeviceOptions& device) {
  World world(leakyTank(), device);
  Simulation& simulation = stateOf(world).simulation;
  const double cubicMetresPerUnit = std::pow(0.05, 3) / 8 / unitsPerParticle;
  EXPECT_NEAR(double(simulation.ledger.filled) * cubicMetresPerUnit, 0.45 * 0.17 * 0.3,
              0.01 * 0.45 * 0.17 * 0.3);
  while (world.stepToward(0.4)) ASSERT_EQ(simulation.ledger.stored(), simulation.probes.storedVolume());
  EXPECT_GT(simulation.ledger.emitted, 0);
  EXPECT_LT(simulation.ledger.drained, simulation.sources.drainedParticles() * unitsPerParticle);
}

TEST(Ledger, BalancesExactlyAtEveryStep) { expectBalancedAtEveryStep(onCpu); }

TEST(Ledger, BalancesExactlyOnVulkan) {
  SKIP_WITHOUT_VULKAN();
  expectBalancedAtEveryStep(onVulkan);
}

TEST(Ledger, IsRestoredAlsoFromARecordThatHasOnlyTheShares) {
  World world(leakyTank(), onCpu);
  const ParticleSnapshot start = world.particles();
  std::vector<float> byId(start.ids.size());
  const std::vector<float> shares = saveState(world, Saved::frame).get<float>("liquid.volume");
  for (std::size_t i = 0; i < byId.size(); ++i) byId[start.ids[i]] = shares[i];
  world.advanceTo(0.4);
  const Record now = saveState(world, Saved::frame);
  Record older;
  older.put("liquid.share_by_id", byId);
  for (const auto& [name, column] : now.columns()) {
    if (name != "liquid.filled_volume" && name != "liquid.volume") older.put(name, column);
  }

  for (const Record& record : {now, older}) {
    World loaded(leakyTank(), onCpu);
    restoreState(loaded, record);
    EXPECT_EQ(loaded.measure().drained, world.measure().drained);
    EXPECT_EQ(loaded.measure().emitted, world.measure().emitted);
    EXPECT_EQ(loaded.particles().volumes, world.particles().volumes);
  }
}

}  // namespace
}  // namespace meniscus::test
