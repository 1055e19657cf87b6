// Sparse tiles against plain coordinates.
#include <gtest/gtest.h>
#include <numeric>
#include <random>

#include "grid/coarsening.h"
#include "grid/row_set.h"
#include "support/every_device.h"

namespace meniscus::test {
namespace {

ON_DEVICES(Tiled, "cpu", "vulkan");

/// In clumps, which lie up to `spread` tiles from zero.
std::vector<ivec3> randomTiles(std::mt19937& random, int clumps, int spread) {
  const auto within = [&](int reach) {
    ivec3 place;
    for (int axis = 0; axis < 3; ++axis) place[axis] = int(random() % (2 * reach + 1)) - reach;
    return place;
  };
  std::vector<ivec3> tiles;
  for (int clump = 0; clump < clumps; ++clump) {
    const ivec3 centre = within(spread);
    for (int i = 0; i < 20; ++i) tiles.push_back(centre + within(1));
  }
  putInOrder(tiles);
  return tiles;
}

TEST_P(Tiled, IndicesNeighboursAndParentsAgreeWithCoordinates) {
  std::mt19937 random(1);
  Tiles tiles(device());
  for (const int spread : {1, 4, 125'000, 3}) {
    const std::vector<ivec3> list = randomTiles(random, 9, spread);
    tiles.assign(list);
    const Grid grid = tiles.hostGrid();
    const Grid coarse = tiles.coarser().hostGrid();
    for (int trial = 0; trial < 5000; ++trial) {
      const ivec3 cell = cornerOfTile(list[random() % list.size()]) + placeInTile(random());
      const ivec3 offset = cellOfBox(ivec3(17), random() % (17 * 17 * 17)) - 8;
      const uint index = cellIndex(grid, cell);
      ASSERT_EQ(cellAt(grid, index), cell);
      const uint other = neighbourOf(grid, index, offset);
      ASSERT_EQ(other, cellIndex(grid, cell + offset));
      ASSERT_EQ(isStored(other), std::ranges::binary_search(list, tileOf(cell + offset), TileOrder()));
      const uint parent = parentOf(grid, index);
      ASSERT_EQ(cellAt(coarse, parent) + 4, (cell + 4) >> 1);
      ASSERT_EQ(cellAt(grid, firstChildOf(coarse, parent)), cell & ~1);
    }
  }
}

TEST_P(Tiled, AFieldKeepsItsValuesWhileItsTileLastsAndStartsAtZero) {
  std::mt19937 random(2);
  Tiles tiles(device());
  const TileArray field = tiles.allocateField(2);
  const auto valueIn = [](ivec3 tile) { return float(1000 + numberInBox(ivec3(20), tile + 10)); };
  std::vector<ivec3> before;
  for (const int clumps : {1, 3, 30, 2, 12}) {
    tiles.assign(randomTiles(random, clumps, 3));
    for (const ivec3 tile : tiles.table().tiles()) {
      const Floats values{field.floats(1).at + std::size_t{tiles.table().slotOf(tile)} * tileCells};
      const bool hasStayed = std::ranges::binary_search(before, tile, TileOrder());
      ASSERT_EQ(device().download(values, tileCells),
                std::vector<float>(tileCells, hasStayed ? valueIn(tile) : 0));
      device().upload(values, std::vector<float>(tileCells, valueIn(tile)));
    }
    before = tiles.table().tiles();
  }
}

TEST_P(Tiled, RowsAreListedAndSummedInTheOrderOfTheirTiles) {
  Tiles tiles(device());
  RowSet rows(device(), tiles, 0);
  tiles.assign({{9, 0, 0}});
  tiles.assign({{-3, 0, 0}, {9, 0, 0}});  // The first now has the later slot.
  for (const uint row : {64u + 5, 128u + 62}) device().upload(Uints{rows.marks().at + row}, {1});
  rows.commit();
  EXPECT_EQ(device().download(rows.rows(), 4), (std::vector<uint>{190, 191, 68, 69}));

  std::vector<float> terms(32);
  std::iota(terms.begin(), terms.end(), 1);
  const Buffer<float> stored = device().store(terms);
  const Buffer<float> sum = device().allocate<float>(1);
  rows.sum({stored, sum});
  EXPECT_EQ(device().download(sum)[0], 32 * 33 / 2);
}

TEST(TileTable, VisitsTheTilesOfARegionInOrder) {
  std::mt19937 random(3);
  const std::unique_ptr<Device> cpu = openCpuDevice(1, Simd::off);
  TileTable table(*cpu);
  table.assign(randomTiles(random, 60, 5));
  for (const CellRegion& cells :
       {CellRegion{{-13, -4, 3}, {50, 9, 17}}, {ivec3(-500'000), ivec3(1'000'000)}}) {
    std::vector<ivec3> expected;
    std::ranges::copy_if(table.tiles(), std::back_inserter(expected),
                         [&](ivec3 tile) { return isInRegion(tilesOf(cells), tile); });
    std::vector<ivec3> visited;
    table.forEachTouching(cells, [&](ivec3 tile, uint /*slot*/) { visited.push_back(tile); });
    EXPECT_FALSE(expected.empty());
    EXPECT_EQ(visited, expected);
  }
}

}  // namespace
}  // namespace meniscus::test
