#include "liquid/sources/seeding.h"

#include <fmt/format.h>
#include <bit>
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

void checkTileCount(double tiles) {
  if (tiles > Tiles::mostTiles)
    throw SceneError("domain.cell",
                     fmt::format("spreads the liquid over more than {} tiles of 8³ cells; use larger cells",
                                 Tiles::mostTiles));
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
    checkTileCount(double(corners.size()));
  }
  std::ranges::transform(corners, std::back_inserter(tiles), tileOf);
}

std::vector<ivec3> tilesOfFills(Device& device, const FillRegion& region, const ShapeSet& fills) {
  std::vector<ivec3> tiles;
  if (region.hasSea != 0) {
    const CellRegion box = tilesOf(cellsWithin(region.container, boundsOfSea(region.container, region.sea)));
    checkTileCount(countOf(box));
    for (uint i = 0; i < volumeOf(box.size); ++i) tiles.push_back(box.low + cellOfBox(box.size, i));
    putInOrder(tiles);
  }
  for (uint fill = 0; fill < region.fills.count; ++fill) {
    addTilesOf(device, region, fill, tilesOf(cellsWithin(region.container, fills.bounds(fill))), tiles);
    if (tiles.size() < 2 * std::size_t{Tiles::mostTiles} && fill + 1 < region.fills.count) continue;
    putInOrder(tiles);
    checkTileCount(double(tiles.size()));
  }
  return tiles;
}

constexpr std::uint64_t mostEntries = 1 << 24;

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
    : device_(&device), fills_(device, container, fills, sea) {
  const std::vector<ivec3> tiles = tilesOfFills(device, fills_.region, fills);
  tiles_ = device.store(tiles);
  const uint cells = tiles.size() * tileCells;
  starts_ = device.allocate<uint>(cells + 1);
  const Buffer<uint> isFillUsed = device.allocate<uint>(fills_.region.fills.count);
  const Buffer<uint> isAnyPartial = device.allocate<uint>(1);
  device.run(CountSeedsArgs{.region = fills_.region,
                            .tiles = tiles_,
                            .counts = starts_,
                            .isFillUsed = isFillUsed,
                            .isAnyPartial = isAnyPartial},
             cells);
  device.scan(starts_, starts_, cells);
  const Buffer<uint> byTile = device.allocate<uint>(tiles.size());
  device.run(CountSeedsByTileArgs{.starts = starts_, .counts = byTile}, tiles.size());
  for (std::size_t i = 0; const uint count : device.download(byTile)) {
    if (count > 0) wetTiles_.push_back(tiles[i]);
    count_ += count;
    ++i;
  }
  isAnyPartial_ = device.download(isAnyPartial)[0] != 0;

  const std::vector<uint> isUsed = device.download(isFillUsed);
  for (uint fill = 0; fill < fills_.region.fills.count; ++fill) {
    if (isUsed[fill] == 0) idleFills_.push_back(fill);
  }
}

Buffer<uint> Seeding::mergedStarts(const Bounds& walls) const {
  TileTable table(*device_);
  table.assign(device_->download(tiles_));
  const Buffer<uint> isFull = device_->allocate<uint>(std::size_t{8} * table.slotCount());
  const SeedOctants octants{
      .region = fills_.region, .tiles = tiles_, .map = table.view(), .starts = starts_, .isFull = isFull};
  Buffer<uint> starts = device_->allocate<uint>(starts_.size());
  device_->run(FindFullSeedOctantsArgs{.octants = octants}, 8 * table.size());
  device_->run(CountMergedSeedsArgs{.octants = octants, .counts = starts, .walls = walls}, 8 * table.size());
  device_->scan(starts, starts, starts.size() - 1);
  return starts;
}

void Seeding::place(ParticleStore& particles, const std::vector<FillSettings>& fills, uint seed,
                    const std::optional<Bounds>& walls) const {
  const Buffer<uint> merged = walls ? mergedStarts(*walls) : Buffer<uint>();
  const Buffer<uint>& starts = walls ? merged : starts_;
  const uint count = device_->download(starts.from(starts.size() - 1), 1)[0];
  if (count < count_) particles.reserve(count + count / 8);
  if (isAnyPartial_ || count < count_) particles.declareShares();
  particles.expect(wetTiles_);
  particles.append(count);
  const Buffer<FillSettings> onDevice = device_->store(fills);
  device_->run(PlaceSeedsArgs{.region = fills_.region,
                              .tiles = tiles_,
                              .starts = starts,
                              .firstIds = starts_,
                              .fills = onDevice,
                              .particles = particles.moved(),
                              .streams = particles.sourceStreams(),
                              .seed = seed},
               tiles_.size() * tileCells);
}

}  // namespace meniscus
