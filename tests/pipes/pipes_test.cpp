#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

#include "meniscus/error.h"
#include "pipes/random_network.h"
#include "pipes/step.h"

namespace meniscus {
namespace {

using pipes::dropsPerCell;
using pipes::Lane;
using pipes::Network;
using pipes::Random;

constexpr double frame = 1.0 / 60;

PipeNetwork onePipe(const std::array<double, 3>& direction, const PipeSettings& settings = {},
                    const Tank& from = {}, const Tank& to = {}) {
  return {std::vector{from, to}, std::vector{Pipe{0, 1, direction}}, settings};
}

/// An upright pipe of three cells with shut mouths, whose liquid moves at `velocity`.
std::array<double, 3> fillsAfterOneStep(const std::array<double, 3>& fills, double velocity,
                                        double levelling) {
  Network network(std::vector<Tank>(2), std::vector{Pipe{0, 1}},
                  {.cellsPerPipe = 3, .gravity = 0, .drag = 0, .levelling = levelling, .junctionSpeed = 0});
  for (int cell = 0; cell < 3; ++cell) network.drops[network.cellIndex(0, cell)] = fills[cell] * dropsPerCell;
  network.velocity[0] = float(velocity);
  step(network, 1.0 / 64, Lane::simd);
  std::array<double, 3> result{};
  for (int cell = 0; cell < 3; ++cell)
    result[cell] = network.drops[network.cellIndex(0, cell)] / dropsPerCell;
  return result;
}

TEST(Velocity, FollowsTheImplicitDragLawToItsTerminalValue) {
  PipeNetwork network = onePipe({4, -3, 0}, {.gravity = 50, .drag = 5});
  EXPECT_NEAR(network.axialGravity(0), 0.6, 1e-7);
  network.step(0.01);
  EXPECT_NEAR(network.velocity(0), 50 * 0.6 * 0.01 / 1.05, 1e-6);
  network.step(10);
  EXPECT_NEAR(network.velocity(0), 50 * 0.6 / 5, 1e-4);
}

TEST(Velocity, IsCappedAtTheCourantLimit) {
  PipeNetwork network = onePipe({0, 1, 0}, {.gravity = 1e6});
  network.step(0.01);
  EXPECT_NEAR(network.velocity(0), -45, 1e-4);
}

TEST(Transport, MatchesStepsWorkedOutOnPaper) {
  using Fills = std::array<double, 3>;
  EXPECT_EQ(fillsAfterOneStep({0.5, 0.25, 0}, 16, 0), (Fills{0.375, 0.3125, 0.0625}));
  EXPECT_EQ(fillsAfterOneStep({0, 0.25, 0.5}, -16, 0), (Fills{0.0625, 0.3125, 0.375}));
  EXPECT_EQ(fillsAfterOneStep({0, 1, 0}, 0, 8), (Fills{0.125, 0.75, 0.125}));
}

TEST(Transport, TakesAtMostHalfTheLiquidAndHalfTheRoom) {
  using Fills = std::array<double, 3>;
  EXPECT_EQ(fillsAfterOneStep({0, 1, 0}, 24, 16), (Fills{0.25, 0.25, 0.5}));
  EXPECT_EQ(fillsAfterOneStep({1, 0.75, 1}, 24, 0), (Fills{0.875, 0.875, 1}));
}

TEST(Step, ALongOneEqualsItsParts) {
  PipeNetwork whole = onePipe({1, -1, 0});
  PipeNetwork parts = onePipe({1, -1, 0});
  whole.charge(3, 0.5);
  parts.charge(3, 0.5);
  whole.step(0.5);
  for (int part = 0; part < 30; ++part) parts.step(frame);
  for (int cell = 0; cell < 48; ++cell) EXPECT_EQ(whole.fill(0, cell), parts.fill(0, cell));
}

TEST(Junctions, AllLiquidEndsInTheLowTank) {
  PipeNetwork network = onePipe({0, -1, 0});
  network.charge(1, 0.25);
  EXPECT_NEAR(network.totalVolume(), 0.25 * (96 + 48 + 96), 1e-5);
  network.step(30);
  EXPECT_NEAR(network.tankLevel(1), 60, 1e-3);
  network.aimGravity({0, 5, 0});
  network.step(30);
  EXPECT_NEAR(network.tankLevel(0), 60, 1e-3);
}

TEST(Junctions, ALevelPipeFlattensAndExchangesNothing) {
  PipeNetwork network = onePipe({1, 0, 0});
  network.charge(1, 0.5);
  network.step(300);
  EXPECT_EQ(network.tankLevel(0), 48);
  EXPECT_EQ(network.tankLevel(1), 48);
  for (int cell = 0; cell < 48; ++cell) EXPECT_NEAR(network.fill(0, cell), 0.5, 1e-4);
}

TEST(Junctions, EqualPipesShareAScarceSupplyEqually) {
  const std::vector<Tank> tanks{{.capacity = 0.01, .inflow = 0.3}, {}, {}, {}};
  PipeNetwork network(tanks, std::vector<Pipe>{{0, 1}, {0, 2}, {0, 3}});
  network.step(10);
  EXPECT_NEAR(network.tankLevel(1), 0.8, 0.01);  // a third each, less two seconds on the way
  EXPECT_EQ(network.tankLevel(1), network.tankLevel(3));
}

TEST(Accounts, ABacklogFillsATankAndThenRefusesInflow) {
  PipeNetwork network =
      onePipe({0, -1, 0}, {}, {.capacity = 10, .inflow = 5}, {.capacity = 40, .outflow = 2});
  network.step(8);
  const double level = network.tankLevel(1);
  network.step(2);
  EXPECT_NEAR(network.tankLevel(1) - level, 2 * (5 - 2), 0.1);
  EXPECT_NEAR(network.supplied(0), 50, 1e-4);
  network.step(200);
  EXPECT_NEAR(network.totalVolume(), 10 + 48 + 40, 4);
  EXPECT_EQ(network.totalVolume(), network.supplied(0) - network.drained(1));
}

TEST(Arguments, WrongOnesAreRefused) {
  PipeNetwork network = onePipe({0, -1, 0});
  for (const double bad : {-1.0, 1e9, double(NAN), double(INFINITY)}) {
    EXPECT_THROW(network.step(bad), InputError);
    EXPECT_THROW(network.charge(1, bad), InputError);
    EXPECT_THROW(onePipe({}, {}, {.capacity = bad}), InputError);
    EXPECT_THROW(onePipe({}, {.drag = bad}), InputError);
  }
  EXPECT_THROW(network.aimGravity({0, 0, 0}), InputError);
  EXPECT_THROW(network.aimPipe(0, {NAN, 0, 0}), InputError);
  EXPECT_THROW(network.fill(0, 48), InputError);
  EXPECT_THROW(PipeNetwork(std::vector<Tank>(1), std::vector{Pipe{0, 1}}), InputError);
}

double logUniform(Random& random, double lowest, double highest) {
  return lowest * std::pow(highest / lowest, random.unit());
}

Network wildNetwork(Random& random, std::size_t pipeCount) {
  std::vector<Tank> tanks(1 + random.below(pipeCount + 1));
  for (Tank& tank : tanks) {
    tank.capacity = logUniform(random, 0.001, 1000);
    if (random.below(4) == 0) tank.inflow = logUniform(random, 0.01, 1000);
    if (random.below(4) == 0) tank.outflow = logUniform(random, 0.01, 1000);
  }
  Network network(tanks, test::randomPipes(random, tanks.size(), pipeCount),
                  {.cellsPerPipe = 2 + int(random.below(60)),
                   .gravity = logUniform(random, 1, 1e6),
                   .drag = logUniform(random, 0.01, 100),
                   .levelling = logUniform(random, 0.1, 1000),
                   .junctionSpeed = logUniform(random, 1, 1000)});
  network.charge(random.below(1000), std::clamp(1.2 * random.unit() - 0.1, 0.0, 1.0));
  return network;
}

void tumble(Network& network, Random random, int steps, Lane lane) {
  for (int index = 0; index < steps; ++index) {
    network.aimGravity(test::randomDirection(random));
    step(network, logUniform(random, index % 2 == 0 ? 1e-30 : 1e-3, 0.5), lane);
  }
}

bool sameState(const Network& a, const Network& b) {
  return a.drops == b.drops && a.velocity == b.velocity && a.tanks == b.tanks && a.accounts == b.accounts;
}

double dropsAccountedFor(const Network& network) {
  double sum = 0;
  for (const float drops : network.drops) sum += drops;
  for (const auto& tank : network.tanks) sum += tank.level;
  for (const auto& account : network.accounts) sum += account.drained - account.supplied;
  return sum;
}

TEST(Properties, LiquidIsConservedExactlyAndStaysInTheGlass) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    Random random(seed);
    Network network = wildNetwork(random, random.below(40));
    const double before = dropsAccountedFor(network);
    for (int round = 0; round < 20; ++round) {
      tumble(network, Random(seed + round), 2, Lane::simd);
      const auto fitsCell = [](float drops) { return drops >= 0 && drops <= dropsPerCell; };
      const auto fitsTank = [](const auto& tank) { return tank.level >= 0 && tank.level <= tank.capacity; };
      RC_ASSERT(std::ranges::all_of(network.drops, fitsCell));
      RC_ASSERT(std::ranges::all_of(network.tanks, fitsTank));
      RC_ASSERT(dropsAccountedFor(network) == before);
    }
  }));
}

TEST(Lanes, EverySimdTargetEqualsThePlainLoop) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(rc::check([](std::uint64_t seed) {
      Random random(seed);
      Network plain = wildNetwork(random, random.below(40));
      Network simd = plain;
      tumble(plain, random, 8, Lane::plain);
      tumble(simd, random, 8, Lane::simd);
      RC_ASSERT(sameState(plain, simd));
    })) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Lanes, ThreadedEqualsSerial) {
  Random random(1);
  Network serial = wildNetwork(random, 5003);
  Network threaded = serial;
  tumble(serial, random, 20, Lane::simd);
  tumble(threaded, random, 20, Lane::threaded);
  EXPECT_TRUE(sameState(serial, threaded));
}

}  // namespace
}  // namespace meniscus
