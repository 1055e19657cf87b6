#include <hwy/targets.h>

#include <gtest/gtest.h>

#include "liquid/rig.h"
#include "support/every_device.h"

namespace meniscus::test {
namespace {

ON_EVERY_DEVICE(Steps);

/// A stirred, uneven column beside a ball, in a tank that is no whole number of cells.
Rig stirredColumn(Device& device, Transfer transfer = Transfer::apic) {
  const Shape ball{.kind = ShapeKind::sphere, .position = {9, 2.2, 5.1}, .radius = 3.3};
  Dice dice;
  std::vector<Drop> drops;
  for (Drop drop : blockOfDrops(ivec3(0), {12, 9, 11})) {
    drop.position += dice.between(vec3(-0.2f), vec3(0.2f));
    drop.velocity = dice.between(vec3(-10), vec3(30));
    if (length(drop.position - vec3(9, 2.2, 5.1)) > 3.4f) drops.push_back(drop);
  }
  return {device,
          {.domain = {vec3(0), {19.4f, 13, 11.3f}}, .gravity = earthGravity, .transfer = transfer},
          drops,
          {ball}};
}

TEST_P(Steps, AnyNumberOfParticlesStayFiniteCountedAndInside) {
  const vec3 extent(41, 23, 19);
  for (const uint count : {0u, 1u, 257u, 100'000u}) {
    Dice dice;
    std::vector<Drop> drops(count);
    for (Drop& drop : drops) {
      drop.position = dice.between(vec3(0), extent * vec3(1, 0.7f, 1));
      drop.velocity = dice.between(vec3(-150), vec3(150));
    }
    Rig rig(device(), {.domain = {vec3(0), extent}, .gravity = earthGravity}, drops);
    for (int step = 0; step < (count > 1000 ? 2 : 12); ++step)
      ASSERT_LE(rig.step(1.0f / 120).relativeResidual, 1e-3);
    const std::vector<Drop> after = rig.drops();
    ASSERT_EQ(after.size(), count);
    for (const Drop& drop : after)
      ASSERT_TRUE(isWithin({vec3(0), extent}, drop.position) && length(drop.velocity) < 1000);
  }
}

TEST_P(Steps, FreeFallFollowsTheParabola) {
  for (const Transfer transfer : {Transfer::apic, Transfer::flip, Transfer::aflip}) {
    std::vector<Drop> drops = blockOfDrops({4, 20, 4}, ivec3(4));
    drops.push_back({{3, 14, 14}});
    for (Drop& drop : drops) drop.velocity = {20, 5, 0};
    Rig rig(device(), {.domain = {vec3(0), {20, 30, 18}}, .gravity = earthGravity, .transfer = transfer},
            drops);
    float time = 0;
    for (int step = 0; step < 20; ++step) {
      const float duration = step % 3 == 0 ? 0.016f : 0.011f;
      rig.step(duration);
      time += duration;
    }
    const std::vector<Drop> after = rig.drops();
    for (std::size_t id = 0; id < drops.size(); ++id) {
      const vec3 expected = drops[id].position + time * (drops[id].velocity + 0.5f * time * earthGravity);
      ASSERT_LT(length(after[id].position - expected) * metresPerCell, 1e-4) << id;
    }
  }
}

TEST_P(Steps, PressureAtRestIsHydrostatic) {
  const Shape ball{.kind = ShapeKind::sphere, .position = {6.3, 3.6, 5.2}, .radius = 2.4};
  std::vector<Drop> drops = blockOfDrops(ivec3(0), {13, 10, 11});
  std::erase_if(drops, [](const Drop& drop) {
    return drop.position.y > 9.5f || length(drop.position - vec3(6.3, 3.6, 5.2)) < 2.4f;
  });
  Rig rig(device(), {.domain = {vec3(0), {13, 14, 11}}, .gravity = earthGravity, .pressureTolerance = 1e-5f},
          drops, {ball});
  rig.step(1.0f / 120);

  const std::vector<float> pressure = rig.field(rig.solver.projection().pressure());
  const std::vector<float> diagonal = rig.field(rig.solver.projection().equation().matrix.diagonal);
  int wetCells = 0;
  for (uint number = 0; number < 13 * 9 * 11; ++number) {
    const ivec3 cell = cellOfBox({13, 9, 11}, number);
    if (diagonal[rig.index(cell)] == 0) continue;
    ++wetCells;
    ASSERT_NEAR(pressure[rig.index(cell)] / -earthGravity.y, 9.5f - cellCentre(cell).y, 2e-3)
        << "cells of head";
  }
  EXPECT_GT(wetCells, 1250);
  // Two neighbours that err by that much, in opposite ways, leave this speed after the step.
  const double mostSpeed = 2 * 2e-3 * -earthGravity.y / 120;
  for (const Drop& drop : rig.drops()) ASSERT_LT(length(drop.velocity), mostSpeed);
}

TEST_P(Steps, TheResidualIsTheDivergenceLeft) {
  Rig rig = stirredColumn(device());
  const float kickDuration = 0.005f;
  rig.solver.beginStep(1e-7f, kickDuration);  // So short a move asks for no divergence.
  const SolveResult result = rig.project();

  const Grid& grid = rig.solver.grid();
  const std::vector<float> area = rig.field(rig.solver.colliders().cut().openArea, 3);
  const std::vector<float> diagonal = rig.field(rig.solver.projection().equation().matrix.diagonal);
  const auto divergenceNorm = [&](const std::vector<float>& velocity, vec3 kick) {
    double sum = 0;
    for (uint cell = 0; cell < diagonal.size(); ++cell) {
      double outflow = 0;
      for (int axis = 0; axis < 3 && diagonal[cell] > 0; ++axis) {
        const uint low = faceIndex(grid, axis, cell);
        const uint high = faceIndex(grid, axis, neighbourOf(grid, cell, axisStep(axis)));
        outflow += area[high] * (velocity[high] + kick[axis]) - area[low] * (velocity[low] + kick[axis]);
      }
      sum += outflow * outflow;
    }
    return std::sqrt(sum);
  };
  const double before =
      divergenceNorm(rig.field(rig.solver.transferredVelocity(), 3), earthGravity * kickDuration);
  const double after = divergenceNorm(rig.field(rig.solver.velocity(), 3), vec3(0));
  EXPECT_LE(result.relativeResidual, 1e-3);
  EXPECT_NEAR(after / before, result.relativeResidual, 0.01 * result.relativeResidual);
  EXPECT_LT(result.iterations, 12u) << "Jacobi alone would take several times as many";
}

TEST_P(Steps, ASealedFullTankHasNoFreeSurfaceAndStillSolves) {
  Rig rig(device(), {.domain = {vec3(0), {9, 7, 5}}, .gravity = earthGravity},
          blockOfDrops(ivec3(0), {9, 7, 5}));
  for (int step = 0; step < 10; ++step) EXPECT_LE(rig.step(1.0f / 120).relativeResidual, 1e-3);
  for (const Drop& drop : rig.drops()) ASSERT_LT(length(drop.velocity) * metresPerCell, 1e-3);
}

TEST_P(Steps, CrowdedLiquidSpreadsToItsVolumeAndGainsNoSpeed) {
  std::vector<Drop> drops = blockOfDrops(ivec3(0), {6, 10, 6});
  for (Drop& drop : drops) drop.position.y *= 0.7f;
  Rig rig(device(), {.domain = {vec3(0), {6, 14, 6}}}, drops);
  for (int step = 0; step < 20; ++step) rig.step(0.01f);
  double height = 0;
  for (const Drop& drop : rig.drops()) {
    height += 2.0 * drop.position.y / double(drops.size());
    ASSERT_LT(length(drop.velocity), 1e-6);
  }
  EXPECT_NEAR(height, 10, 0.2);
}

TEST(Colliders, GiveTheDistanceNormalAndVelocityOfTheNearest) {
  const std::unique_ptr<Device> cpu = openCpuDevice(1, Simd::off);
  Rig rig(*cpu, {.domain = {vec3(0), vec3(20)}}, {},
          {{.kind = ShapeKind::sphere, .position = {4, 4, 4}, .radius = 2},
           {.position = {12, 4, 4}, .size = {4, 4, 4}}});
  rig.solver.colliders().setMotions({{}, {.centre = {12, 4, 4}, .velocity = {1, 0, 0}, .spin = {0, 0, 3}}});

  const ColliderSample found =
      sampleCollider(rig.solver.container().colliders, allColliders, {13, 6.5f, 4}, 1);
  EXPECT_EQ(found.id, 1);
  EXPECT_EQ(found.distance, 0.5f);
  EXPECT_EQ(found.normal, vec3(0, 1, 0));
  EXPECT_EQ(found.velocity, vec3(1 - 3 * 2.5f, 3, 0));
  EXPECT_EQ(sampleCollider(rig.solver.container().colliders, allColliders, {4, 3, 4}, 1).distance, -1);
}

/// To a share of the largest value, so give it one quantity at a time.
void expectClose(const std::vector<float>& actual, const std::vector<float>& expected, float share,
                 const char* what) {
  ASSERT_EQ(actual.size(), expected.size()) << what;
  float largest = 0;
  float difference = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    largest = maxOrNan(largest, abs(expected[i]));
    difference = maxOrNan(difference, abs(actual[i] - expected[i]));
  }
  EXPECT_LT(difference, share * largest) << what;
}

void expectEveryPassAgreesWithTheScalarKernels(Device& device) {
  const std::unique_ptr<Device> scalar = openCpuDevice(1, Simd::off);
  for (const Transfer transfer : {Transfer::apic, Transfer::flip, Transfer::aflip}) {
    Rig rigs[] = {stirredColumn(device, transfer), stirredColumn(*scalar, transfer)};
    const auto compare = [&](const char* what, uint components, float share, auto fieldOf) {
      expectClose(rigs[0].field(fieldOf(rigs[0].solver), components),
                  rigs[1].field(fieldOf(rigs[1].solver), components), share, what);
    };
    compare("cut cells", 3, 1e-4f, [](const Solver& solver) { return solver.colliders().cut().openArea; });

    // The second round starts from the gradients and the pressure of the first.
    for (int round = 0; round < 2; ++round) {
      const float share = round == 0 ? 2e-5f : 2e-3f;
      for (Rig& rig : rigs) rig.solver.beginStep(0.01f, 0.01f);
      compare("fraction", 1, share, [](const Solver& solver) { return solver.fraction(); });
      compare("to grid", 3, 50 * share, [](const Solver& solver) { return solver.transferredVelocity(); });
      EXPECT_EQ(rigs[0].project().iterations, rigs[1].project().iterations);
      compare("pressure", 1, share, [](const Solver& solver) { return solver.projection().pressure(); });
      for (Rig& rig : rigs) rig.solver.extrapolate();
      compare("extrapolation", 3, 50 * share, [](const Solver& solver) { return solver.velocity(); });

      std::vector<float> positions[2];
      std::vector<float> velocities[2];
      std::vector<float> gradients[2];
      for (int side = 0; side < 2; ++side) {
        rigs[side].solver.g2p();
        rigs[side].solver.sortAndP2g();
        for (const Drop& drop : rigs[side].drops()) {
          for (int axis = 0; axis < 3; ++axis) {
            positions[side].push_back(drop.position[axis]);
            velocities[side].push_back(drop.velocity[axis]);
            for (int along = 0; along < 3; ++along) gradients[side].push_back(drop.gradient[axis][along]);
          }
        }
      }
      expectClose(positions[0], positions[1], 5 * share, "G2P, positions");
      expectClose(velocities[0], velocities[1], 5 * share, "G2P, velocities");
      if (hasAffine(transfer)) expectClose(gradients[0], gradients[1], 5 * share, "G2P, APIC's matrix");
    }
  }
}

TEST_P(Steps, EveryPassAgreesWithTheScalarKernels) { expectEveryPassAgreesWithTheScalarKernels(device()); }

TEST_P(Steps, ASolveStopsAtItsToleranceHoweverLongTheLastOneWas) {
  const std::unique_ptr<Device> scalar = openCpuDevice(1, Simd::off);
  Rig rigs[] = {stirredColumn(device()), stirredColumn(*scalar)};
  for (Rig& rig : rigs) {
    rig.solver.beginStep(0.01f, 0.01f);
    EXPECT_GT(rig.project().iterations, 2);
    for (int round = 0; round < 3; ++round) rig.solver.project();  // Until the same cells are released.
    EXPECT_EQ(rig.project().iterations, 0);
  }
  const auto pressureOf = [](const Rig& rig) { return rig.field(rig.solver.projection().pressure()); };
  expectClose(pressureOf(rigs[0]), pressureOf(rigs[1]), 2e-5f, "pressure");
}

TEST(Simd, AgreeWithTheScalarKernelsOnEveryInstructionSet) {
  std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  if ((hwy::SupportedTargets() & HWY_AVX3) != 0) targets.push_back(HWY_AVX3 | HWY_AVX2);
  for (const std::int64_t target : targets) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    expectEveryPassAgreesWithTheScalarKernels(*openCpuDevice(0, Simd::on));
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace meniscus::test
