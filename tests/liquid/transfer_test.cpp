#include <gtest/gtest.h>

#include <numeric>

#include "liquid/rig.h"
#include "liquid/transfer/spline.h"
#include "support/every_device.h"
#include "support/extremes.h"

namespace meniscus::test {
namespace {

ON_EVERY_DEVICE(Transfers);

std::vector<Drop> scatteredDrops(uint count, vec3 low, vec3 high) {
  Dice dice;
  std::vector<Drop> drops(count);
  for (Drop& drop : drops) drop.position = dice.between(low, high);
  return drops;
}

TEST(Spline, WeightsSumToOneAndBothFormsAgree) {
  for (int step = 0; step < 100; ++step) {
    const float within = float(step) / 100;
    const CellWeights weights = weightsInCell(within);
    EXPECT_NEAR(splineWeight(within + 0.5f) + splineWeight(within - 0.5f) + splineWeight(within - 1.5f), 1,
                3e-7);
    for (int node = 0; node < 3; ++node)
      EXPECT_NEAR(weights.centres[node], splineWeight(node - 0.5f - within), 3e-7);
    for (int node = 0; node < 4; ++node)
      EXPECT_NEAR(weights.faces[node], splineWeight(node - 1.0f - within), 3e-7);
  }
}

TEST_P(Transfers, EveryParticleIsInItsCellsRangeExactlyOnce) {
  for (const auto& [cells, count] : {std::pair(ivec3(13, 7, 21), 5000u),
                                     {ivec3(3, 35, 9), 257u},
                                     {ivec3(17, 2, 2), 1u},
                                     {ivec3(2, 1, 1), 3000u}}) {
    const Rig rig(device(), {.domain = {vec3(0), cells}}, scatteredDrops(count, vec3(0), cells));
    const ParticleStore& store = rig.solver.particles();
    std::vector<uint> firstBins =
        device().download(store.bins().firstBins, rig.solver.tiles().table().slotCount());
    std::vector<uint> starts =
        device().download(store.bins().starts, (store.wetTiles().size() + 1) * tileCells + 1);
    const std::vector<uint> ids = device().download(store.sorted().id, count);
    const std::vector<Drop> drops = rig.drops();

    std::vector<int> timesSeen(count);
    for (uint number = 0; number < volumeOf(cells); ++number) {
      const ivec3 cell = cellOfBox(cells, number);
      const ParticleRange range =
          particlesIn({rig.solver.tiles().hostGrid(), {firstBins.data()}, {starts.data()}}, cell);
      EXPECT_TRUE(std::is_sorted(ids.begin() + range.begin, ids.begin() + range.end))
          << "ties keep their order";
      for (uint place = range.begin; place < range.end; ++place) {
        ++timesSeen[ids[place]];
        ASSERT_TRUE(ivec3(drops[ids[place]].position) == cell);
      }
    }
    EXPECT_EQ(timesSeen, std::vector<int>(count, 1));
  }
}

TEST_P(Transfers, EachParticleGivesTheGridAWeightOfOne) {
  // Spread thin, and with hundreds in one row of cells.
  for (const vec3 high : {vec3(15, 10, 9), vec3(7, 5.5f, 4.9f)}) {
    const Rig rig(device(), {.domain = {vec3(0), {19, 14, 13}}}, scatteredDrops(999, vec3(4), high));
    const std::vector<float> fraction = rig.field(rig.solver.fraction());
    EXPECT_NEAR(std::accumulate(fraction.begin(), fraction.end(), 0.0) * particlesPerCell, 999, 1e-3);
  }
}

/// To the grid and back, in the depth of a disordered block that spans several bricks.
void expectRoundTrip(Device& device, Transfer transfer, vec3 metresPerSecond, const mat3& gradient) {
  const vec3 middle(10, 9, 8);
  const auto flowAt = [&](vec3 point) {
    return metresPerSecond / metresPerCell + gradient * (point - middle);
  };
  Dice dice;
  std::vector<Drop> before = blockOfDrops(ivec3(3), {14, 12, 10});
  for (Drop& drop : before) {
    drop.position += dice.between(vec3(-0.25f), vec3(0.25f));
    drop = {drop.position, flowAt(drop.position), gradient};
  }
  Rig rig(device, {.domain = {vec3(0), 2.0f * middle}, .transfer = transfer}, before);
  rig.solver.extrapolate();
  rig.solver.g2p();
  rig.solver.sortAndP2g();

  float velocityError = 0;
  float gradientError = 0;
  for (const Drop& drop : rig.drops()) {
    velocityError = maxOrNan(velocityError, largestPart(drop.velocity - flowAt(drop.position)));
    // On the block's corners a particle is partly in free flight, where it has no gradient.
    if (transfer != Transfer::apic || largestPart((drop.position - middle) / (middle - 4.0f)) > 1) continue;
    for (int axis = 0; axis < 3; ++axis)
      gradientError = maxOrNan(gradientError, largestPart(drop.gradient[axis] - gradient[axis]));
  }
  EXPECT_LT(velocityError * metresPerCell, 1e-5);
  EXPECT_LT(gradientError, 5e-5);
}

TEST_P(Transfers, AConstantFieldSurvivesARoundTrip) {
  for (const Transfer transfer : {Transfer::apic, Transfer::flip, Transfer::pic, Transfer::aflip})
    expectRoundTrip(device(), transfer, {0.7f, -0.4f, 0.2f}, mat3(0));
}

TEST_P(Transfers, AnAffineFieldSurvivesARoundTrip) {
  expectRoundTrip(device(), Transfer::apic, {0.3f, -0.2f, 0.1f},
                  mat3(0.5f, -1.1f, 0.3f, 0.9f, 0.2f, -0.7f, -0.4f, 0.6f, -0.7f));
}

TEST_P(Transfers, FlipKeepsItsShareOfWhatTheGridCannotSee) {
  // Every particle has a partner in the same place with the opposite velocity, so the grid's is zero.
  std::vector<Drop> drops;
  for (const Drop& drop : blockOfDrops(ivec3(0), ivec3(4)))
    drops.insert(drops.end(), {{drop.position, vec3(8)}, {drop.position, vec3(-8)}});
  for (const auto& [transfer, kept] : {std::pair(Transfer::flip, 0.95f), {Transfer::pic, 0.0f}}) {
    Rig rig(device(), {.domain = {vec3(0), vec3(4)}, .transfer = transfer}, drops);
    rig.step(1e-3f);
    EXPECT_NEAR(rig.drops()[500].velocity.y, 8 * kept, 1e-4);
  }
}

TEST_P(Transfers, AdvectionIsOfSecondOrder) {
  // In a rigid rotation, a first-order step of angle a would swell every area by a².
  constexpr float angle = 0.1f;
  const vec3 middle(8);
  const mat3 turning(0, 1, 0, -1, 0, 0, 0, 0, 0);
  std::vector<Drop> drops = blockOfDrops({3, 3, 0}, {10, 10, 16});
  const auto radiusOf = [&](const Drop& drop) { return length(vec2(drop.position - middle)); };
  std::erase_if(drops, [&](const Drop& drop) { return radiusOf(drop) > 5; });
  for (Drop& drop : drops) drop = {drop.position, turning * (drop.position - middle), turning};
  Rig rig(device(), {.domain = {vec3(0), vec3(16)}}, drops);
  const auto squaredArea = [&] {
    glm::dmat2 moments(0);
    const std::vector<Drop> now = rig.drops();
    for (std::size_t id = 0; id < drops.size(); ++id) {
      const glm::dvec2 arm(now[id].position - middle);
      if (radiusOf(drops[id]) < 3.5) moments += outerProduct(arm, arm);
    }
    return determinant(moments);
  };
  const double before = squaredArea();
  rig.step(angle);
  EXPECT_NEAR(std::sqrt(squaredArea() / before), 1, 0.2 * angle * angle);
}

}  // namespace
}  // namespace meniscus::test
