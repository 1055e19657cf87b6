#include "liquid/grid_layout.h"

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

Grid coarserGrid(const Grid& fine) { return gridOf(ivec3(0), fine.size / 2); }

}  // namespace meniscus
