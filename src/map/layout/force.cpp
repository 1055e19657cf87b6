// Stress layout by stochastic gradient descent (Zheng, Pawar and Goodman 2018). Each node is held at
// its graph distance from its neighbours and from as many pivots as a fixed budget allows.
#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <unordered_set>

#include "map/layout/component.h"
#include "pipes/random.h"

namespace meniscus::map {
namespace {

/// Up to 2,000 nodes, every node is a pivot.
constexpr int mostPairs = 4'000'000;
constexpr int epochs = 30;
constexpr double linkLength = 1.7;
constexpr double siteGap = 1.2;
constexpr double leastAreaPerNode = 2.5;

struct Pivot {
  int node;
  std::vector<int> hops;
};

Pivot pivotAt(const Component& component, int node) {
  Pivot pivot{node, std::vector<int>(component.size(), -1)};
  pivot.hops[node] = 0;
  std::vector<int> queue{node};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const int neighbour : component.neighbours[queue[next]]) {
      if (pivot.hops[neighbour] >= 0) continue;
      pivot.hops[neighbour] = pivot.hops[queue[next]] + 1;
      queue.push_back(neighbour);
    }
  }
  return pivot;
}

/// Each is as far as can be from those before it.
std::vector<Pivot> choosePivots(const Component& component) {
  std::vector<Pivot> pivots;
  std::vector<int> nearest(component.size(), component.size());
  while (int(pivots.size()) < std::min(component.size(), mostPairs / component.size())) {
    pivots.push_back(pivotAt(component, int(std::ranges::max_element(nearest) - nearest.begin())));
    for (int node = 0; node < component.size(); ++node) {
      nearest[node] = std::min(nearest[node], pivots.back().hops[node]);
    }
  }
  return pivots;
}

void descend(Component& component, pipes::Random& random) {
  auto& positions = component.positions;
  const auto pull = [&](int node, int anchor, int hops, double rate) {
    const glm::dvec2 apart = positions[node] - positions[anchor];
    const double stretch = hops * linkLength / std::max(glm::length(apart), 1e-9) - 1;
    positions[node] += 0.5 * std::min(1.0, rate / (double(hops) * hops)) * stretch * apart;
  };
  const std::vector<Pivot> pivots = choosePivots(component);
  const double firstRate = std::pow(std::max(2, std::ranges::max(pivots.front().hops)), 2);
  for (int epoch = 0; epoch < epochs; ++epoch) {
    const double rate = firstRate * std::pow(0.05 / firstRate, epoch / (epochs - 1.0));
    for (std::size_t round = 0; round < pivots.size(); ++round) {
      const Pivot& pivot = pivots[random.below(pivots.size())];
      for (int node = 0; node < component.size(); ++node) {
        if (node != pivot.node) pull(node, pivot.node, pivot.hops[node], rate);
      }
    }
    for (const Link& link : component.links) {
      pull(link.from, link.to, 1, rate);
      pull(link.to, link.from, 1, rate);
    }
  }
}

/// Centres the nodes, lays their long axis level, and gives them room.
void levelAndSpread(std::vector<glm::dvec2>& positions) {
  const auto count = double(positions.size());
  const glm::dvec2 centroid = std::accumulate(positions.begin(), positions.end(), glm::dvec2(0)) / count;
  double xx = 0, xy = 0, yy = 0;
  for (glm::dvec2& position : positions) {
    position -= centroid;
    xx += position.x * position.x;
    xy += position.x * position.y;
    yy += position.y * position.y;
  }
  const double areaAsDisc = 6.28 * (xx + yy) / count;
  const double scale = std::sqrt(std::max(1.0, leastAreaPerNode * count / std::max(areaAsDisc, 1e-9)));
  const double angle = 0.5 * std::atan2(2 * xy, xx - yy);
  const glm::dvec2 axis = scale * glm::dvec2(std::cos(angle), std::sin(angle));
  for (glm::dvec2& at : positions) at = {glm::dot(at, axis), at.y * axis.x - at.x * axis.y};
}

/// Moves each node to a near free site of a grid, so that no two tanks overlap.
void settleOnSites(std::vector<glm::dvec2>& positions, pipes::Random& random) {
  std::unordered_set<std::int64_t> taken;
  for (glm::dvec2& position : positions) {
    glm::dvec2 site = glm::round(position / siteGap);
    const double firstAngle = 6.28 * random.unit();
    for (int turn = 1; !taken.insert(std::int64_t(site.x) * 1'000'003 + std::int64_t(site.y)).second;
         ++turn) {
      const double angle = firstAngle + 2.4 * turn;
      site = glm::round(position / siteGap + 0.3 * turn * glm::dvec2(std::cos(angle), std::sin(angle)));
    }
    // Off the exact grid, pipes do not run through whole rows of tanks.
    for (int axis = 0; axis < 2; ++axis) position[axis] = siteGap * site[axis] + 0.2 * random.centred();
  }
}

}  // namespace

void placeByStress(Component& component) {
  pipes::Random random(1);
  for (glm::dvec2& position : component.positions) {
    position.x = random.unit();
    position.y = random.unit();
  }
  descend(component, random);
  levelAndSpread(component.positions);
  settleOnSites(component.positions, random);
}

}  // namespace meniscus::map
