#include "grid/grid_layout.h"

namespace meniscus {
namespace {

int roundUp(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

Grid gridOf(ivec3 low, ivec3 cells) {
  // Even sides give every coarse cell all eight children.
  const ivec3 size(roundUp(cells.x, rowLength), roundUp(cells.y, 2), roundUp(cells.z, 2));
  const uvec3 stride(1, size.x, size.x * size.y);
  const uint margin = stride.z + stride.y + 2 * rowLength;
  // An odd number of cache lines keeps a field's components in different cache sets.
  const uint fieldSize = roundUp(volumeOf(size) + 2 * margin, 32) + 16;
  return {low, size, stride, margin, fieldSize};
}

}  // namespace

ivec3 cellsCovering(vec3 extent) { return ivec3(ceil(extent)); }

Grid gridAround(ivec3 cells) {
  constexpr int padding = 4;
  return gridOf(ivec3(-padding), cells + 2 * padding);
}

Grid stripOf(const Grid& whole, int lowX, int endX) {
  constexpr int coarseRow = 2 * rowLength;
  const auto placeOf = [&](int x) {
    return clamp(x, whole.low.x, whole.low.x + whole.size.x - 1) - whole.low.x;
  };
  const int first = placeOf(lowX) / coarseRow * coarseRow;
  const int end = min(roundUp(max(placeOf(endX), first + 1), coarseRow), whole.size.x);
  Grid strip = gridOf(whole.low + ivec3(first, 0, 0), {end - first, whole.size.y, whole.size.z});
  strip.fieldSize = whole.fieldSize;
  return strip;
}

Grid coarserGrid(const Grid& fine) { return gridOf(ivec3(0), fine.size / 2); }

CellRegion mergeRegions(const CellRegion& a, const CellRegion& b) {
  if (volumeOf(a.size) == 0 || volumeOf(b.size) == 0) return volumeOf(a.size) == 0 ? b : a;
  const ivec3 low = min(a.low, b.low);
  return {low, max(a.low + a.size, b.low + b.size) - low};
}

CellRegion inWholeRows(const Grid& grid, const CellRegion& region) {
  const ivec3 row(rowLength, 1, 1);
  const ivec3 low = clamp(region.low - grid.low, ivec3(0), grid.size - 1) / row * row;
  const ivec3 end = (clamp(region.low + region.size - grid.low, low + 1, grid.size) + row - 1) / row * row;
  return {grid.low + low, end - low};
}

CellRegion coarserRegion(const Grid& fine, const CellRegion& region) {
  const auto [low, size] = inWholeRows(fine, region);
  const ivec3 first = (low - fine.low) / 2;
  return {first, (low + size - fine.low + 1) / 2 - first};
}

}  // namespace meniscus
