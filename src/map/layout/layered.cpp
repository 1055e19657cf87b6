// Rows in the manner of Sugiyama: break the cycles, rank the nodes, then order each row by the mean
// place of its neighbours. A row that would be too wide for the picture spills into the next.
#include <algorithm>
#include <cmath>

#include "map/layout/component.h"

namespace meniscus::map {
namespace {

constexpr int orderingSweeps = 24;

using Rows = std::vector<std::vector<int>>;

/// Reversed finishing order of a depth-first search: only a link that closes a cycle points backwards.
std::vector<int> flowOrder(const Component& component) {
  std::vector<std::vector<int>> unvisitedTargets(component.size());
  for (const Link& link : component.links) unvisitedTargets[link.from].push_back(link.to);
  std::vector<bool> seen(component.size());
  std::vector<int> order;
  for (int root = 0; root < component.size(); ++root) {
    if (seen[root]) continue;
    seen[root] = true;
    for (std::vector<int> path{root}; !path.empty();) {
      std::vector<int>& targets = unvisitedTargets[path.back()];
      if (targets.empty()) {
        order.push_back(path.back());
        path.pop_back();
        continue;
      }
      if (!seen[targets.back()]) path.push_back(targets.back());
      seen[targets.back()] = true;
      targets.pop_back();
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

/// Longest paths from the top; then a node with more links below than above sinks as far as it can.
std::vector<int> rankNodes(const Component& component, const std::vector<int>& order) {
  std::vector<int> rank(component.size(), -1);
  for (const int node : order) {
    rank[node] = 0;
    for (const int other : component.neighbours[node]) rank[node] = std::max(rank[node], rank[other] + 1);
  }
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    int pullDown = 0;
    int lowest = component.size();
    for (const int other : component.neighbours[*node]) {
      pullDown += rank[other] > rank[*node] ? 1 : -1;
      if (rank[other] > rank[*node]) lowest = std::min(lowest, rank[other] - 1);
    }
    if (pullDown > 0) rank[*node] = lowest;
  }
  return rank;
}

Rows fillRows(const Component& component) {
  std::vector<int> order = flowOrder(component);
  const std::vector<int> rank = rankNodes(component, order);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return rank[a] < rank[b]; });

  // A large, shallow graph gets spare rows between its ranks, to be as tall as the picture.
  const double deepest = std::max(1, rank[order.back()]);
  const double tall = std::max(deepest, 1.4 * std::sqrt(component.size()) - 2);
  const auto widest = std::size_t(std::ceil(tall + 1));
  Rows rows;
  std::vector<int> rowOf(component.size(), -1);
  for (const int node : order) {
    int row = int(rank[node] * tall / deepest);
    for (const int other : component.neighbours[node]) row = std::max(row, rowOf[other] + 1);
    while (row < int(rows.size()) && rows[row].size() >= widest) ++row;
    rows.resize(std::max<std::size_t>(rows.size(), row + 1));
    rows[row].push_back(node);
    rowOf[node] = row;
  }
  return rows;
}

/// Puts a row's nodes as near to their neighbours' mean as they can be without touching.
void arrangeRow(Component& component, std::vector<int>& row) {
  auto& positions = component.positions;
  for (const int node : row) {
    double sum = positions[node].x;
    for (const int other : component.neighbours[node]) sum += positions[other].x;
    positions[node].x = sum / double(component.neighbours[node].size() + 1);
  }
  std::stable_sort(row.begin(), row.end(), [&](int a, int b) { return positions[a].x < positions[b].x; });

  double pushed = 0;
  for (std::size_t index = 1; index < row.size(); ++index) {
    const int left = row[index - 1];
    const int node = row[index];
    const double least = positions[left].x + 1.1 * (component.halfWidths[left] + component.halfWidths[node]);
    pushed += std::max(0.0, least - positions[node].x);
    positions[node].x = std::max(least, positions[node].x);
  }
  for (const int node : row) positions[node].x -= pushed / double(row.size());
}

}  // namespace

void placeInRows(Component& component) {
  Rows rows = fillRows(component);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const int node : rows[row]) component.positions[node] = {0, -rowGap * double(row)};
  }
  for (int sweep = 0; sweep < orderingSweeps; ++sweep) {
    for (std::vector<int>& row : rows) arrangeRow(component, row);
    std::reverse(rows.begin(), rows.end());
  }
}

}  // namespace meniscus::map
