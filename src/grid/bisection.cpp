#include "grid/bisection.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace meniscus {

Bisection Bisection::balanced(std::span<const TileLoad> loads) const {
  std::map<std::pair<int, int>, std::uint64_t> byPlace;
  for (const auto& [tile, load] : loads) byPlace[{tile.x, tile.z}] += load;
  std::vector<Column> columns;
  columns.reserve(byPlace.size());
  for (const auto& [place, load] : byPlace) columns.push_back({{place.first, 0, place.second}, load});
  Bisection result = *this;
  result.cut(columns, 0, cuts_.size());
  return result;
}

void Bisection::cut(std::span<Column> columns, uint first, uint end) {
  if (end - first < 2 || columns.empty()) return;
  const uint middle = (first + end) / 2;
  double total = 1e-9;
  glm::dvec3 mean(0);
  glm::dvec3 variance(0);
  for (const auto& [tile, load] : columns) {
    total += double(load);
    mean += double(load) * glm::dvec3(tile);
  }
  mean /= total;
  for (const auto& [tile, load] : columns)
    variance += double(load) * (glm::dvec3(tile) - mean) * (glm::dvec3(tile) - mean);
  int axis = cuts_[middle].x;
  if (variance[2 - axis] > (cuts_[middle] == unchosen ? 1.2 : 7) * variance[axis]) axis = 2 - axis;

  std::ranges::sort(
      columns, {}, [&](const Column& column) { return std::pair(column.tile[axis], column.tile[2 - axis]); });
  std::size_t before = 0;
  for (double left = total * (middle - first) / (end - first);
       before + 1 < columns.size() && left > 0.5 * double(columns[before].load); ++before)
    left -= double(columns[before].load);
  cuts_[middle] = {axis, columns[before].tile[axis], columns[before].tile[2 - axis]};
  cut(columns.first(before), first, middle);
  cut(columns.subspan(before), middle, end);
}

double Bisection::imbalance(std::span<const TileLoad> loads) const {
  std::vector<std::uint64_t> sums(cuts_.size());
  for (const auto& [tile, load] : loads) sums[ownerOf(tile)] += load;
  const std::uint64_t total = std::reduce(sums.begin(), sums.end());
  return total == 0 ? 1 : double(std::ranges::max(sums) * sums.size()) / double(total);
}

}  // namespace meniscus
