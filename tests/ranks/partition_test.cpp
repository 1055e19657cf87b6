#include <gmock/gmock.h>

#include <random>

#include "core/exact_sum.h"
#include "device/cpu/cpu_device.h"
#include "grid/tiles.h"
#include "meniscus/error.h"
#include "ranks/threads.h"

namespace meniscus::test {
namespace {

using testing::Each;

TEST(ExactSum, KeepsWhatFloatsWouldLoseInAnyOrder) {
  std::vector<float> terms{3e30f, 0.25f, -3e30f, 1e-45f, -1e-45f, 16777216.0f, 1.0f, -7.5f};
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    std::ranges::shuffle(terms, random);
    ExactSum sum;
    for (const float term : terms) sum.add(term);
    EXPECT_EQ(sum.value(), 16777209.75);
    sum.add(INFINITY);
    EXPECT_TRUE(std::isnan(sum.value()));
  }
}

std::vector<ivec3> boxOfTiles(ivec3 low, ivec3 size) {
  std::vector<ivec3> tiles(volumeOf(size));
  for (uint i = 0; i < tiles.size(); ++i) tiles[i] = low + cellOfBox(size, i);
  putInOrder(tiles);
  return tiles;
}

Bisection evenly(const std::vector<ivec3>& tiles, uint ranks) {
  std::vector<TileLoad> loads(tiles.size());
  std::ranges::transform(tiles, loads.begin(), [](ivec3 tile) { return TileLoad{tile, 1}; });
  return Bisection(ranks).balanced(loads);
}

TEST(Bisection, SharesColumnsOutToWithinOne) {
  const std::vector<ivec3> tiles = boxOfTiles({-5, 0, -9}, {13, 3, 17});
  for (const uint ranks : {2u, 3u, 8u, 13u}) {
    const Bisection bisection = evenly(tiles, ranks);
    std::vector<double> columns(ranks);
    for (const ivec3 tile : tiles) columns[bisection.ownerOf(tile)] += 1.0 / 3;
    EXPECT_THAT(columns, Each(testing::DoubleNear(13.0 * 17 / ranks, 1.01))) << ranks;
  }
}

float valueOfCell(ivec3 cell) { return float(1000 + cell.x + 100 * cell.y + 10'000 * (cell.z + 50)); }

TEST(Halo, GivesGhostsTheirOwnersValuesAlsoAfterARebalance) {
  const std::vector<ivec3> whole = boxOfTiles({-2, 0, -1}, {6, 2, 5});
  const auto wrongCells = onRanks(3, [&](Communicator* ranks) {
    const std::unique_ptr<Device> device = openCpuDevice(1, Simd::on);
    device->ranks() = Ranks(ranks);
    Tiles tiles(*device);
    const TileArray field = tiles.allocateField();
    tiles.assign(whole, {}, evenly(whole, 3));
    const auto forOwnCells = [&](const auto& visit) {
      for (const ivec3 tile : tiles.own()) {
        for (uint place = 0; place < tileCells; ++place) visit(cornerOfTile(tile) + placeInTile(place));
      }
    };
    forOwnCells([&](ivec3 cell) { field.floats().at[cellIndex(tiles.grid(), cell)] = valueOfCell(cell); });
    tiles.assign(whole, {}, evenly(boxOfTiles({0, 0, -1}, {2, 1, 5}), 3));
    tiles.halo().share(field.floats(), 1, 3);

    int wrong = tiles.own().empty() ? 1 : 0;
    forOwnCells([&](ivec3 cell) {
      for (int corner = 0; corner < 8; ++corner) {
        const ivec3 other = cell + 6 * cornerOfCube(corner) - 3;
        const float expected = tiles.whole().slotOf(tileOf(other)) != 0 ? valueOfCell(other) : 0;
        wrong += field.floats().at[cellIndex(tiles.grid(), other)] == expected ? 0 : 1;
      }
    });
    return wrong;
  });
  EXPECT_THAT(wrongCells, Each(0));
}

TEST(Ranks, AllThrowTheErrorOfTheFirstThatFails) {
  const auto messages = onRanks(4, [](Communicator* ranks) -> std::string {
    try {
      runTogether(ranks, [&] {
        if (ranks->rank() >= 2) throw OutputError("disk é " + std::to_string(ranks->rank()));
      });
    } catch (const OutputError& error) {
      return error.what();
    }
    return "";
  });
  EXPECT_THAT(messages, Each("disk é 2"));
}

}  // namespace
}  // namespace meniscus::test
