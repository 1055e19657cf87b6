#include "liquid/sources/seeding.h"

#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "liquid/adaptive/merged_seed_kernels.h"
#include "meniscus/scene.h"

namespace meniscus {

namespace {

CellRegion cellsWithin(const Container& container, const Bounds& bounds) {
  const auto& [low, high] = container.domain;
  return cellsBetween(clamp(bounds.low, low, high), clamp(bounds.high, low, high));
}

Bounds boundsOfSea(const Container& container, const Waves& sea) {
  Bounds bounds = container.domain;
  bounds.high.y = sea.level + sea.reach;
  return bounds;
}

FillRegion regionOf(const Container& container, const ShapeSet& fills, const std::optional<Waves>& sea) {
  Bounds all = sea ? boundsOfSea(container, *sea) : emptyBounds();
  for (const PlacedShape& fill : fills.poses()) all = mergeBounds(all, fill.bounds);
  const auto [low, size] = cellsWithin(container, all);
  return {.container = {container.colliders, container.domain},
          .fills = fills.view(),
          .low = low,
          .size = size,
          .sea = sea.value_or(Waves{}),
          .hasSea = sea.has_value()};
}

void checkTileCount(Device& device, double tiles) {
  const std::size_t most = std::size_t{Tiles::mostTiles} * device.ranks().size();
  if (tiles > double(most))
    throw SceneError(
        "domain.cell",
        fmt::format("spreads the liquid over more than {} tiles of 8³ cells; use larger cells", most));
}

/// Halves cubes from one around the fill down to tiles, so a long and slanted fill costs no more than its
/// volume.
void addTilesOf(Device& device, const FillRegion& region, uint fill, const CellRegion& box,
                std::vector<ivec3>& tiles) {
  constexpr double fewTiles = 4096;
  if (countOf(box) <= fewTiles) {
    for (uint i = 0; i < volumeOf(box.size); ++i) tiles.push_back(box.low + cellOfBox(box.size, i));
    return;
  }
  std::vector<ivec3> corners{cornerOfTile(box.low)};
  for (int side = tileSide / 2 * int(std::bit_ceil(uint(max(box.size.x, max(box.size.y, box.size.z)))));
       side >= tileSide; side /= 2) {
    std::vector<ivec3> halves;
    for (const ivec3 corner : std::exchange(corners, {})) {
      for (int half = 0; half < 8; ++half) {
        if (const ivec3 low = corner + side * cornerOfCube(half); isInRegion(box, tileOf(low)))
          halves.push_back(low);
      }
    }
    const Buffer<ivec3> stored = device.store(halves);
    const Buffer<uint> found = device.allocate<uint>(halves.size());
    device.run(
        FindFillArgs{.fills = region.fills, .corners = stored, .isFound = found, .fill = fill, .side = side},
        halves.size());
    const std::vector<uint> isFound = device.download(found);
    for (std::size_t i = 0; i < halves.size(); ++i) {
      if (isFound[i] != 0) corners.push_back(halves[i]);
    }
    checkTileCount(device, double(corners.size()));
  }
  std::ranges::transform(corners, std::back_inserter(tiles), tileOf);
}

std::vector<ivec3> tilesOfFills(Device& device, const FillRegion& region, const ShapeSet& fills) {
  std::vector<ivec3> tiles;
  if (region.hasSea != 0) {
    const CellRegion box = tilesOf(cellsWithin(region.container, boundsOfSea(region.container, region.sea)));
    checkTileCount(device, countOf(box));
    for (uint i = 0; i < volumeOf(box.size); ++i) tiles.push_back(box.low + cellOfBox(box.size, i));
    putInOrder(tiles);
  }
  for (uint fill = 0; fill < region.fills.count; ++fill) {
    addTilesOf(device, region, fill, tilesOf(cellsWithin(region.container, fills.bounds(fill))), tiles);
    if (tiles.size() < 2 * std::size_t{Tiles::mostTiles} * device.ranks().size() &&
        fill + 1 < region.fills.count)
      continue;
    putInOrder(tiles);
    checkTileCount(device, double(tiles.size()));
  }
  return tiles;
}

/// Empties the cells of other ranks' tiles.
void keepOwn(Device& device, const Tiles& grid, const Buffer<ivec3>& tiles, const Buffer<uint>& starts) {
  std::vector<uint> counts = device.download(starts);
  std::adjacent_difference(counts.begin(), counts.end(), counts.begin());
  for (auto first = counts.begin() + 1; const ivec3 tile : device.download(tiles)) {
    if (!grid.owns(tile)) std::fill_n(first, tileCells, 0);
    first += tileCells;
  }
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  device.upload(starts.from(0), counts);
}

constexpr std::uint64_t mostEntries = 1 << 24;
constexpr int reachOfMerging = 4 * (mergeDepth - 1);

}  // namespace

BinnedFills::BinnedFills(Device& device, const Container& container, const ShapeSet& fills,
                         const std::optional<Waves>& sea)
    : region(regionOf(container, fills, sea)),
      bins(device, {region.low, region.size},
           std::min<std::uint64_t>(mostEntries / max(region.fills.count, 1u),
                                   4096 * std::uint64_t{region.fills.count})) {
  std::vector<Bounds> bounds(region.fills.count);
  std::ranges::transform(fills.poses(), bounds.begin(), &PlacedShape::bounds);
  bins.fill(bounds, fillReach);
  region.lists = bins.view();
}

std::uint64_t leastSeeds(Device& device, const Container& container, const ShapeSet& fills,
                         const std::optional<Waves>& sea) {
  constexpr uint samples = 1 << 17;
  const BinnedFills binned(device, container, fills, sea);
  const FillRegion& region = binned.region;
  const double cells = countOf({region.low, region.size});
  if (cells < samples) return 0;
  const Buffer<uint> hits = device.allocate<uint>(1);
  device.run(SampleSeedsArgs{.region = region, .hits = hits}, samples);
  const double found = device.download(hits)[0];
  const double sixDeviationsLess = std::max(found - 6 * std::sqrt(found * (1 - found / samples)), 0.0);
  return std::uint64_t(sixDeviationsLess / samples * cells * particlesPerCell);
}

Seeding::Seeding(Device& device, const Container& container, const ShapeSet& fills,
                 const std::optional<Waves>& sea)
    : device_(&device),
      fills_(device, container, fills, sea),
      flags_(device.allocate<uint>(fills_.region.fills.count + 1)) {
  for (const ivec3 tile : tilesOfFills(device, fills_.region, fills)) counts_.push_back({tile, 1});
  const Bisection even = Bisection(device.ranks().size()).balanced(counts_);
  Counted counted = countIn(even, 0);
  counts_ = mergeCounts(counted, counted.starts, even);
  if (!device.isSplit()) counted_ = std::move(counted);
  std::uint64_t total = 0;
  for (const auto& [tile, count] : counts_) {
    if (count > 0) wetTiles_.push_back(tile);
    total += count;
  }
  count_ = std::min<std::uint64_t>(total, ~0u);

  std::vector<uint> flags = device.download(flags_);
  device.ranks().max(flags);
  isAnyPartial_ = flags[0] != 0;
  for (uint fill = 0; fill < fills_.region.fills.count; ++fill) {
    if (flags[1 + fill] == 0) idleFills_.push_back(fill);
  }
}

Seeding::Counted Seeding::countIn(const Bisection& bisection, int depth) const {
  Borders borders(bisection);
  const uint rank = device_->ranks().rank();
  Counted counted;
  std::vector<ivec3> tiles;
  for (uint number = 0; number < counts_.size(); ++number) {
    const Borders::OfTile& border = borders.of(counts_[number].tile, depth);
    if (border.owner != rank && border.nearTo(rank) == 0) continue;
    counted.numbers.push_back(number);
    tiles.push_back(counts_[number].tile);
  }
  counted.tiles = device_->store(tiles);
  const uint cells = tiles.size() * tileCells;
  counted.starts = device_->allocate<uint>(cells + 1);
  device_->run(CountSeedsArgs{.region = fills_.region,
                              .tiles = counted.tiles,
                              .counts = counted.starts,
                              .isFillUsed = flags_.from(1),
                              .isAnyPartial = flags_},
               cells);
  device_->scan(counted.starts, counted.starts, cells);
  return counted;
}

std::vector<TileLoad> Seeding::mergeCounts(const Counted& counted, const Buffer<uint>& starts,
                                           const Bisection& bisection) const {
  const Buffer<uint> byTile = device_->allocate<uint>(counted.numbers.size());
  device_->run(CountSeedsByTileArgs{.starts = starts, .counts = byTile}, byTile.size());
  std::vector<uint> all(counts_.size());
  for (auto number = counted.numbers.begin(); const uint count : device_->download(byTile)) {
    if (bisection.ownerOf(counts_[*number].tile) == device_->ranks().rank()) all[*number] = count;
    ++number;
  }
  device_->ranks().merge(all);
  std::vector<TileLoad> merged = counts_;
  for (std::size_t i = 0; i < all.size(); ++i) merged[i].load = all[i];
  return merged;
}

Buffer<uint> Seeding::mergedStarts(const Counted& whole, const Bounds& walls) const {
  TileTable table(*device_);
  table.assign(device_->download(whole.tiles));
  const Buffer<uint> isFull = device_->allocate<uint>(std::size_t{8} * table.slotCount());
  const SeedOctants octants{.region = fills_.region,
                            .tiles = whole.tiles,
                            .map = table.view(),
                            .starts = whole.starts,
                            .isFull = isFull};
  Buffer<uint> starts = device_->allocate<uint>(whole.starts.size());
  device_->run(FindFullSeedOctantsArgs{.octants = octants}, 8 * table.size());
  device_->run(CountMergedSeedsArgs{.octants = octants, .counts = starts, .walls = walls}, 8 * table.size());
  device_->scan(starts, starts, starts.size() - 1);
  return starts;
}

Bisection Seeding::bisection(const std::optional<Bounds>& walls) const {
  const Bisection first(device_->ranks().size());
  Bisection unmerged = first.balanced(counts_);
  if (!walls) return unmerged;
  const Counted counted = countIn(unmerged, reachOfMerging);
  return first.balanced(mergeCounts(counted, mergedStarts(counted, *walls), unmerged));
}

void Seeding::place(ParticleStore& particles, const std::vector<FillSettings>& fills, uint seed,
                    const std::optional<Bounds>& walls) const {
  const Counted ofRank =
      device_->isSplit() ? countIn(particles.tiles().bisection(), walls ? reachOfMerging : 0) : Counted();
  const Counted& whole = device_->isSplit() ? ofRank : counted_;
  const Buffer<uint> merged = walls ? mergedStarts(whole, *walls) : Buffer<uint>();
  if (walls && device_->isSplit()) keepOwn(*device_, particles.tiles(), whole.tiles, merged);
  const Buffer<uint>& starts = walls ? merged : whole.starts;
  const uint count = device_->download(starts.from(starts.size() - 1), 1)[0];
  // A rank also needs room for ghosts.
  if (count < count_) particles.reserve(count + count / (device_->isSplit() ? 2 : 8));
  if (isAnyPartial_ || device_->ranks().sum(count) < count_) particles.declareShares();
  particles.expect(wetTiles_);
  particles.append(count);

  std::vector<uint> firstIds;
  uint next = 0;
  uint id = 0;
  for (const uint number : whole.numbers) {
    while (next < number) id += counts_[next++].load;
    firstIds.push_back(id);
  }
  const Buffer<uint> idsOfTiles = device_->store(firstIds);
  const Buffer<FillSettings> onDevice = device_->store(fills);
  device_->run(PlaceSeedsArgs{.region = fills_.region,
                              .tiles = whole.tiles,
                              .starts = starts,
                              .firstIds = whole.starts,
                              .idsOfTiles = idsOfTiles,
                              .fills = onDevice,
                              .particles = particles.moved(),
                              .streams = particles.sourceStreams(),
                              .seed = seed},
               whole.tiles.size() * tileCells);
}

}  // namespace meniscus
