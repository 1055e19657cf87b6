#include <gmock/gmock.h>

#include <cstring>

#include "support/every_device.h"
#include "whitewater/rig.h"

namespace meniscus::test {
namespace {

ON_EVERY_DEVICE(FewParticles);

/// Foam this old no longer boils.
constexpr float oldAge = 100;

Scene smallPool() { return tank({0.12, 0.3, 0.12}, 0.02, 0.12); }

/// A jet at 3 m/s plunges into a shallow pool. A larger `scale` keeps the Froude number.
Scene plungingJet(double scale = 1) {
  Scene scene = tank({0.2 * scale, 0.24 * scale, 0.2 * scale}, 0.02 * scale, 0.08 * scale);
  scene.emitters.push_back({.position = {0.1 * scale, 0.12 * scale, 0.1 * scale},
                            .radius = 0.03 * scale,
                            .speed = 3 * std::sqrt(scale)});
  return scene;
}

std::uint64_t living(const WhitewaterCounts& counts) { return counts.foam + counts.spray + counts.bubbles; }

WhitewaterCounts countsAt(double time, const Scene& scene) {
  World world(Rig::withWhitewater(scene), onCpu);
  world.advanceTo(time);
  return world.measure(WithSurface::no).whitewater.value();
}

TEST_P(FewParticles, SprayIsSlowedByTheAirAndLandsAsFoam) {
  // Thrown up against quadratic drag, its speed is v tan(atan(launch / v) - g t / v), where v is the terminal
  // speed: 3.1 m/s for a radius of 0.4 mm and a drag coefficient of 0.9.
  const double terminal = std::sqrt(9.81 * 8 / 3 * 4e-4 * 1000 / (0.9 * 1.204));
  Scene scene = smallPool();
  scene.time.step = 0.005;
  Rig rig(device(), scene);
  rig.place({{{0.02, 0.16, 0.06}, {0, 1.5, 0}, 0, sprayKind, 1}});
  rig.runUntil(0.1);
  EXPECT_NEAR(rig.diffuse().at(0).velocity.y,
              terminal * std::tan(std::atan(1.5 / terminal) - 9.81 * rig.time() / terminal), 0.01);
  EXPECT_NEAR(rig.diffuse().at(0).age, rig.time(), 1e-6);
  EXPECT_EQ(rig.counts().spray, 1);
  rig.runUntil(0.4);
  EXPECT_EQ(rig.counts().foam, 1);
}

TEST_P(FewParticles, BubblesRiseAtTerminalSpeedAndSurfaceAsFoam) {
  // Buoyancy meets a drag coefficient of 1 at sqrt(8 g r / 3), for a radius of 2 mm.
  const double speed = 0.229;
  Rig rig(device(), smallPool());
  rig.place({{{0.05, 0.07, 0.07}, {}, 1, bubbleKind, 1}});
  rig.runUntil(0.08);
  EXPECT_NEAR(rig.diffuse().at(0).position.y - 0.07, speed * rig.time(), 0.03 * speed * rig.time());
  EXPECT_EQ(rig.counts().bubbles, 1);
  rig.runUntil(0.05 / speed + 0.03);
  EXPECT_EQ(rig.counts().foam, 1);
  EXPECT_NEAR(rig.diffuse().at(0).position.y, 0.12, 1e-3);
}

TEST_P(FewParticles, WhatDoesNotFitIsCountedAsOverflow) {
  Scene scene = plungingJet();
  scene.emitters[0].position.y = 0.09;
  Rig roomy(device(), scene);
  scene.whitewater.capacity = 10;
  Rig cramped(device(), scene);
  roomy.runUntil(0.04);
  cramped.runUntil(0.04);

  // Ids count the births, and the newest are still alive.
  const uint wanted = roomy.diffuse().back().id + 1;
  ASSERT_GT(wanted, 50);
  EXPECT_EQ(roomy.counts().overflow, 0);
  EXPECT_EQ(living(cramped.counts()), 10);
  EXPECT_EQ(cramped.diffuse().back().id + 1 + cramped.counts().overflow, wanted);
}

class Froth : public testing::Test {
 protected:
  std::unique_ptr<Device> cpu = openDevice(onCpu);
};

TEST_F(Froth, NoneComesFromStillWaterAndAllDecaysAfterAJet) {
  const double calm = quickOrFull(1, 10);
  const double side = quickOrFull(0.3, 0.6);
  Scene scene = tank({side, 0.6, side}, quickOrFull(0.0375, 0.025), 0.3);
  scene.whitewater.foam.life = 0.7;
  scene.emitters.push_back(
      {.position = {side / 2, 0.55, side / 2}, .radius = 0.04, .speed = 2, .start = calm, .stop = calm + 1});
  Rig rig(*cpu, scene);
  while (rig.time() < calm) {
    ASSERT_EQ(living(rig.counts()), 0) << "at " << rig.time();
    rig.step();
  }
  rig.runUntil(calm + 1);
  EXPECT_GT(rig.counts().foam, 0);
  EXPECT_GT(rig.counts().bubbles, 0);
  // Eddies hold the slowest bubbles down for a while, and foam lasts up to 4.3 of its lives.
  rig.runUntil(calm + quickOrFull(20, 30));
  EXPECT_EQ(living(rig.counts()), 0);
}

TEST_F(Froth, FoamFollowsARisingSurfaceUntilItsLifeEnds) {
  Scene scene = smallPool();
  scene.whitewater.foam.life = 2;
  scene.emitters.push_back(
      {.position = {0.06, 0, 0.06}, .direction = {0, 1, 0}, .radius = 0.05, .speed = 0.1});
  Rig rig(*cpu, scene);
  rig.place({{{0.03, 0.12, 0.05}, {}, 0, foamKind, 0.5f, oldAge},
             {{0.09, 0.125, 0.08}, {}, 1, foamKind, 0.5f, oldAge}});
  for (const double time : {0.3, 0.6, 0.95}) {
    rig.runUntil(time);
    ASSERT_EQ(rig.counts().foam, 2);
    for (const DiffuseParticle& particle : rig.diffuse()) {
      EXPECT_GT(particle.position.y, 0.12 + 0.04 * time);  // The inflow lifts the level by 0.055 m/s.
      EXPECT_NEAR(particle.position.y, rig.depthAt(particle.position), 0.002) << "at " << time;
    }
  }
  rig.runUntil(1.02);
  EXPECT_EQ(living(rig.counts()), 0);
}

TEST_F(Froth, FoamDriftsWithTheCurrent) {
  Scene scene = tank({0.8, 0.2, 0.08}, 0.02, 0.06);
  scene.domain.open = {Side::minusX, Side::plusX};
  scene.fills[0].velocity = {0.5, 0, 0};
  Rig rig(*cpu, scene);
  rig.place({{{0.35, 0.06, 0.04}, {}, 0, foamKind, 1, oldAge}});
  rig.runUntil(0.15);
  EXPECT_LT(length(rig.diffuse().at(0).position - vec3(0.35 + 0.5 * rig.time(), 0.06, 0.04)), 0.002);
}

TEST_F(Froth, StaysOnItsSideOfAThinWallAndOutOfSolids) {
  const vec3 ball(0.07, 0.05, 0.1);
  Scene scene = plungingJet();
  scene.fills[0].shape = boxBetween({}, {0.165, 0.08, 0.2});
  scene.solids = {{.shape = boxBetween({0.165, -1, -1}, {0.175, 1, 1})},
                  {.shape = sphereAt({ball.x, ball.y, ball.z}, 0.03)}};
  Rig rig(*cpu, scene);
  while (rig.time() < 0.3) {
    rig.step();
    for (const DiffuseParticle& particle : rig.diffuse()) {
      ASSERT_TRUE(isWithin({vec3(0), {0.165, 0.24, 0.2}}, particle.position)) << "at " << rig.time();
      ASSERT_GE(length(particle.position - ball), 0.0299) << "at " << rig.time();
    }
  }
  EXPECT_GT(living(rig.counts()), 500);
}

TEST_F(Froth, ABubbleIsHeldUnderAShelf) {
  Scene scene = smallPool();
  scene.solids = {{.shape = boxBetween({0.02, 0.065, 0.02}, {0.1, 0.095, 0.1})}};
  Rig rig(*cpu, scene);
  rig.place({{{0.06, 0.04, 0.06}, {}, 1, bubbleKind, 1}});
  rig.runUntil(0.4);
  EXPECT_NEAR(rig.diffuse().at(0).position.y, 0.062, 0.003);
}

TEST_F(Froth, LeavesThroughDrainsAndOpenSides) {
  Scene scene = smallPool();
  scene.domain.open = {Side::plusY};
  scene.drains = {{sphereAt({0.03, 0.22, 0.06}, 0.02)}};
  Rig rig(*cpu, scene);
  rig.place({{{0.03, 0.18, 0.06}, {0, 1, 0}, 0, sprayKind, 1},
             {{0.09, 0.18, 0.06}, {0, 3, 0}, 1, sprayKind, 1},
             {{0.09, 0.18, 0.06}, {0, 1, 0}, 2, sprayKind, 1}});
  rig.runUntil(0.1);
  EXPECT_THAT(rig.diffuse(), testing::ElementsAre(testing::Field(&DiffuseParticle::id, 2)));
}

TEST_F(Froth, DoesNotPassAThinDrain) {
  Scene scene = smallPool();
  scene.drains = {{boxBetween({0, 0.2, 0}, {0.06, 0.200001, 0.12})}};
  Rig rig(*cpu, scene);
  rig.place(
      {{{0.03, 0.18, 0.06}, {0, 1, 0}, 0, sprayKind, 1}, {{0.09, 0.18, 0.06}, {0, 1, 0}, 1, sprayKind, 1}});
  rig.runUntil(0.05);
  EXPECT_THAT(rig.diffuse(), testing::ElementsAre(testing::Field(&DiffuseParticle::id, 1)));
}

TEST_F(Froth, RepeatsBitForBitAtAnyThreadCount) {
  Scene scene = plungingJet();
  scene.whitewater = {.amount = 50, .capacity = 30'000};
  const auto runOn = [&](int threads) {
    const std::unique_ptr<Device> device = openDevice({DeviceKind::cpu, threads});
    Rig rig(*device, scene);
    rig.runUntil(0.15);
    EXPECT_GT(rig.counts().overflow, 0);
    return rig.diffuse();
  };
  const std::vector<DiffuseParticle> alone = runOn(1);
  const std::vector<DiffuseParticle> shared = runOn(4);
  ASSERT_EQ(alone.size(), shared.size());
  EXPECT_EQ(std::memcmp(alone.data(), shared.data(), alone.size() * sizeof(DiffuseParticle)), 0);
}

TEST_F(Froth, LeavesTheLiquidAloneAndDoesNothingWhenOff) {
  World off(plungingJet(), onCpu);
  World on(Rig::withWhitewater(plungingJet()), onCpu);
  off.advanceTo(0.15);
  on.advanceTo(0.15);
  EXPECT_GT(living(on.measure(WithSurface::no).whitewater.value()), 100);
  EXPECT_EQ(on.stateHash(), off.stateHash());

  const auto hasItsStage = testing::Contains(testing::Field(&StageTime::name, "whitewater"));
  EXPECT_THAT(on.timings().stages, hasItsStage);
  EXPECT_THAT(off.timings().stages, testing::Not(hasItsStage));
  EXPECT_FALSE(off.measure(WithSurface::no).whitewater);
  EXPECT_GT(estimate(Rig::withWhitewater(plungingJet())).bytes, estimate(plungingJet()).bytes + 200'000 * 72);
}

TEST_F(Froth, HasAPowerLawOfSizes) {
  Rig rig(*cpu, plungingJet(2));
  rig.runUntil(0.3);
  const auto countOver = [&](double times) {
    return double(std::ranges::count_if(rig.diffuse(), [&](const DiffuseParticle& particle) {
      return particle.size >= times * smallestSize * 0.04 * 0.999;
    }));
  };
  ASSERT_GT(countOver(1), 1000);
  EXPECT_NEAR(countOver(2) / countOver(1), std::pow(2, -7.0 / 3), 0.03);
}

TEST_F(Froth, WindCarriesSpray) {
  Scene scene = tank({2, 1.2, 1.5}, 0.1, 0.1);
  scene.domain.gravity = {};
  scene.forces = {{.shape = boxBetween({}, {2, 1.2, 1.5}),
                   .kind = ForceKind::wind,
                   .direction = {1, 0, 0},
                   .strength = 5,
                   .eddySize = 0.05}};
  scene.time.step = 0.005;
  Rig rig(*cpu, scene);
  std::vector<DiffuseParticle> spray(64);
  for (uint id = 0; id < spray.size(); ++id)
    spray[id] = {vec3(0.1, 0.3, 0.5) + 0.07f * vec3(cellOfBox({1, 8, 8}, id)), {}, id, sprayKind, 1};
  rig.place(spray);
  rig.runUntil(0.3);
  // What it lags the wind by falls as 5 / (1 + 5 k t).
  const double drag = 3.0 / 8 * 0.9 * 1.204 / 1000 / 4e-4;
  double mean = 0;  // Over the gusts.
  for (const DiffuseParticle& particle : rig.diffuse()) mean += particle.velocity.x / 64;
  EXPECT_NEAR(mean, 5 - 5 / (1 + 5 * drag * rig.time()), 0.2);
}

TEST_F(Froth, AmountScalesTheBirths) {
  Scene scene = plungingJet();
  const auto usual = double(living(countsAt(0.15, scene)));
  scene.whitewater.amount = 3;
  EXPECT_NEAR(living(countsAt(0.15, scene)), 3 * usual, 0.3 * usual);
  scene.whitewater.amount = 0;
  EXPECT_EQ(living(countsAt(0.15, scene)), 0);
}

TEST_F(Froth, ASplashThrowsSprayAndAThickLiquidNone) {
  Scene scene = plungingJet();
  EXPECT_GT(countsAt(0.1, scene).spray, 0);
  scene.liquid.viscosity = 0.05;
  EXPECT_EQ(living(countsAt(0.15, scene)), 0);
}

}  // namespace
}  // namespace meniscus::test
