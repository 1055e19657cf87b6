#include "liquid/tile_choice.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>

#include "grid/tile_selection.h"

namespace meniscus {

namespace {

void addHalo(const WetTile& wet, bool isWide, const CellRegion& reached, TileSelection& chosen) {
  const uint firstCorner = 0b11011u | 0b11011u << 9;  // Of the 3³ tiles around, the 2³ that meet there.
  uint neighbours = 0;
  for (uint rest = wet.octants; rest != 0; rest &= rest - 1)
    neighbours |= firstCorner << numberInBox(ivec3(3), cornerOfCube(std::countr_zero(rest)));
  for (; neighbours != 0; neighbours &= neighbours - 1) {
    const ivec3 tile = wet.tile + cellOfBox(ivec3(3), std::countr_zero(neighbours)) - 1;
    if (isInRegion(reached, tile) || !isInRegion(reached, wet.tile)) chosen.add(tile);
  }
  if (isWide) chosen.addBox(overlapOf({wet.tile - 1, ivec3(3)}, reached));
}

bool holdsAny(const CellRegion& tiles, std::span<const WetTile> wet) {
  const auto first = std::ranges::lower_bound(wet, tiles.low, TileOrder(), &WetTile::tile);
  const auto end = std::ranges::upper_bound(wet, tiles.low + tiles.size - 1, TileOrder(), &WetTile::tile);
  return first < end &&
         std::any_of(first, end, [&](const WetTile& one) { return isInRegion(tiles, one.tile); });
}

/// The boxes of tiles around the solids that touch the liquid, and those that touch them in turn. A solid
/// that is vast beside the liquid is left out: it could hold so much air that the liquid would not compress
/// it.
std::vector<CellRegion> boxesOfSolids(std::span<const WetTile> wet, std::span<const PlacedShape> solids,
                                      const Bounds& domain) {
  constexpr float margin = 2;  // The outermost cells are then air.
  double budget = 4096 + 8.0 * double(wet.size());
  std::vector<CellRegion> waiting;
  for (const PlacedShape& solid : solids) {
    const auto [low, high] = growBounds(solid.bounds, margin);
    const CellRegion box =
        tilesOf(cellsBetween(clamp(low, domain.low, domain.high), clamp(high, domain.low, domain.high)));
    if (solid.kind != planeShape && countOf(box) > 0 && countOf(box) <= budget) waiting.push_back(box);
  }

  std::vector<CellRegion> taken;
  const auto take = [&](const auto& touches) {
    std::erase_if(waiting, [&](const CellRegion& box) {
      // Small solids share their tiles with the liquid and with each other.
      const double cost = countOf(box) > 64 ? countOf(box) : 0;
      if (cost > budget || !touches(box)) return false;
      budget -= cost;
      taken.push_back(box);
      return true;
    });
  };
  take([&](const CellRegion& box) { return holdsAny(box, wet); });
  for (std::size_t i = 0; i < taken.size(); ++i)
    take([other = taken[i]](const CellRegion& box) { return countOf(overlapOf(box, other)) > 0; });
  return taken;
}

/// A run of tiles along y with no liquid or solid.
struct Gap {
  ivec2 column;  ///< x, and then z.
  int bottom;
  int end;
  int reached;  ///< The atmosphere gets to the tiles below this.
};

auto placeOf(const Gap& gap) { return std::pair(gap.column.x, gap.column.y); }

/// Each column that has barriers has a gap above each run of them and one below the lowest, even if it is
/// empty.
std::vector<Gap> gapsBetween(std::vector<ivec3> barriers, const CellRegion& domain, bool isFloorOpen) {
  std::ranges::sort(barriers, {}, [](ivec3 tile) { return std::tuple(tile.x, tile.z, tile.y); });
  const int ceiling = domain.low.y + domain.size.y;
  std::vector<Gap> gaps;
  for (const ivec3 tile : barriers) {
    const ivec2 column(tile.x, tile.z);
    if (gaps.empty() || gaps.back().column != column) {
      gaps.push_back({column, domain.low.y, tile.y, isFloorOpen ? tile.y : domain.low.y});
    } else if (tile.y > gaps.back().bottom) {
      gaps.back().end = tile.y;
      gaps.back().reached = gaps.back().bottom;
    } else {
      gaps.pop_back();
    }
    gaps.push_back({column, tile.y + 1, ceiling, ceiling});
  }
  return gaps;
}

/// The atmosphere goes down and sideways, but not up: under a barrier, what seems empty may be a vast solid.
void addShutOff(std::vector<Gap> gaps, const CellRegion& domain, uint openSides, TileSelection& chosen) {
  const auto reachFrom = [&](const Gap& gap, int axis, int side) {
    const ivec3 other = ivec3(gap.column.x, domain.low.y, gap.column.y) + acrossFace(axis, side);
    if (!isInRegion(domain, other)) return (openSides >> (2 * axis + side) & 1) != 0 ? gap.end : gap.reached;
    const auto beside = std::ranges::equal_range(gaps, std::pair(other.x, other.z), {}, placeOf);
    int reached = beside.empty() ? gap.end : gap.reached;
    for (const Gap& open : beside) {
      if (open.bottom < min(gap.end, open.reached)) reached = max(reached, min(gap.end, open.reached));
    }
    return reached;
  };
  std::vector<Gap*> doubtful(gaps.size());
  std::iota(doubtful.begin(), doubtful.end(), gaps.data());
  for (bool hasSpread = true; std::exchange(hasSpread, false); std::ranges::reverse(doubtful)) {
    std::erase_if(doubtful, [](const Gap* gap) { return gap->reached >= gap->end; });
    for (Gap* gap : doubtful) {
      const int before = gap->reached;
      for (int way = 0; way < 4 && gap->reached < gap->end; ++way)
        gap->reached = reachFrom(*gap, way & 2, way & 1);
      hasSpread |= gap->reached != before;
    }
  }
  for (const Gap* gap : doubtful)
    chosen.addBox({{gap->column.x, gap->reached, gap->column.y}, {1, gap->end - gap->reached, 1}});
}

}  // namespace

std::vector<ivec3> chooseTiles(std::span<const WetTile> wet, std::span<const PlacedShape> solids,
                               const Container& container, TileNeeds needs, const TileTable& present) {
  TileSelection chosen(present);
  if (needs.holdsAir) {
    for (const WetTile& one : wet) chosen.add(one.tile);
    for (const CellRegion& box : boxesOfSolids(wet, solids, container.domain)) chosen.addBox(box);
    const CellRegion domain = tilesOf(cellsOf(container));
    addShutOff(gapsBetween(chosen.list(), domain, (container.openSides & 4) != 0), domain,
               container.openSides, chosen);
  }
  // Stencils go no further than four cells behind a wall; and but for solids and tension, they find only
  // zeros beyond two.
  const Bounds reach = growBounds(wallsOf(container), solids.empty() && !needs.hasWideHalo ? 2.0f : 4.0f);
  const float furthest = 8e6f;  // Beyond an open side.
  const CellRegion reached = tilesOf(cellsBetween(max(reach.low, -furthest), min(reach.high, furthest)));
  for (const WetTile& one : wet) addHalo(one, needs.hasWideHalo, reached, chosen);

  return chosen.list();
}

}  // namespace meniscus
