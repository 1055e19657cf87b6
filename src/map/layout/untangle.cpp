// Simulated annealing on what makes a drawing hard to read (Davidson and Harel 1996). Pipes are
// straight, so only moving the tanks can take a pipe out from behind one.
#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "map/layout/component.h"
#include "pipes/random.h"

namespace meniscus::map {
namespace {

constexpr double mostMovesPerNode = 3000;
constexpr double fewestUsefulMovesPerNode = 25;
constexpr double linkLength = 1.7;
constexpr double pipeClearance = 0.55;
constexpr double halfHeight = 0.55;
constexpr double areaPerHalfWidth = 6;

// Costs, in crossings.
constexpr double overlapCost = 60;
constexpr double hiddenPipeCost = 14;
constexpr double stretchCost = 0.5;
constexpr double squeezeCost = 2.5;
constexpr double crowdingCost = 0.7;
constexpr double strayCost = 2;

using Point = glm::dvec2;

double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

bool segmentsCross(Point a, Point b, Point c, Point d) {
  return std::max(cross(b - a, c - a) * cross(b - a, d - a), cross(d - c, a - c) * cross(d - c, b - c)) < 0;
}

double costOfPassing(Point tank, Point a, Point b) {
  const Point along = b - a;
  const double squaredLength = glm::dot(along, along);
  const double side = cross(along, tank - a);
  if (side * side >= pipeClearance * pipeClearance * squaredLength) return 0;
  const double share = std::clamp(glm::dot(tank - a, along) / squaredLength, 0.0, 1.0);
  return hiddenPipeCost * std::max(0.0, 1 - glm::distance(tank, a + share * along) / pipeClearance);
}

class Annealer {
 public:
  Annealer(Component& component, bool keepRows)
      : component_(component), at_(component.positions), keepRows_(keepRows) {
    Point mean(0);
    double area = 0, bottom = 0;
    for (int node = 0; node < component.size(); ++node) {
      mean += at_[node] / double(component.size());
      bottom = std::min(bottom, at_[node].y);
      area += areaPerHalfWidth * component.halfWidths[node];
    }
    const double height = keepRows ? -bottom : std::sqrt(area / pictureAspect);
    centre_ = {mean.x, keepRows ? bottom / 2 : mean.y};
    halfFrame_ = Point(pictureAspect * height, height) / 2.0;
  }

  void tryMove(int node, double temperature, double reach) {
    const Point proposal = propose(node, reach);
    const double allowed = cost(node, at_[node], INFINITY) - temperature * std::log(1 - random_.unit());
    if (cost(node, proposal, allowed) < allowed) at_[node] = proposal;
  }

 private:
  Point propose(int node, double reach) {
    const std::vector<int>& neighbours = component_.neighbours[node];
    const bool leap = random_.below(4) == 0;
    Point proposal = at_[leap ? neighbours[random_.below(neighbours.size())] : node];
    for (int axis = 0; axis < 2; ++axis) proposal[axis] += (leap ? 3.5 : reach) * random_.centred();
    if (!keepRows_) return proposal;

    Point rows(centre_.y - halfFrame_.y, centre_.y + halfFrame_.y);
    for (const int other : neighbours) {
      if (at_[other].y > at_[node].y) rows[1] = std::min(rows[1], at_[other].y - rowGap);
      if (at_[other].y < at_[node].y) rows[0] = std::max(rows[0], at_[other].y + rowGap);
    }
    return {proposal.x, rowGap * std::round(std::min(std::max(proposal.y, rows[0]), rows[1]) / rowGap)};
  }

  /// Every term that depends on where `node` is. Stops early once past `enough`.
  double cost(int node, Point here, double enough) const {
    const Point stray = glm::max(glm::abs(here - centre_) - halfFrame_, 0.0);
    double sum = strayCost * glm::dot(stray, stray);
    for (int other = 0; other < component_.size(); ++other) {
      if (other == node) continue;
      const Point room(component_.halfWidths[node] + component_.halfWidths[other], 2 * halfHeight);
      const Point apart = (here - at_[other]) / room;
      const double squared = glm::dot(apart, apart);
      sum += crowdingCost / (squared + 0.1) + (squared < 1 ? overlapCost * (1 - squared) : 0);
    }
    for (const Link& link : component_.links) {
      if (link.from != node && link.to != node) sum += costOfPassing(here, at_[link.from], at_[link.to]);
    }
    for (const int neighbour : component_.neighbours[node]) {
      if (sum > enough) break;
      sum += costOfPipe(node, here, neighbour);
    }
    return sum;
  }

  double costOfPipe(int node, Point here, int neighbour) const {
    const Point there = at_[neighbour];
    const double stretch = glm::distance(here, there) - linkLength;
    double sum = stretch < 0 ? squeezeCost * stretch * stretch : stretchCost * stretch;
    for (int other = 0; other < component_.size(); ++other) {
      if (other != node && other != neighbour) sum += costOfPassing(at_[other], here, there);
    }
    for (const Link& link : component_.links) {
      if (link.from != node && link.to != node)
        sum += segmentsCross(here, there, at_[link.from], at_[link.to]);
    }
    return sum;
  }

  const Component& component_;
  std::vector<Point>& at_;
  bool keepRows_;
  Point centre_{};
  Point halfFrame_{};
  pipes::Random random_{2};
};

}  // namespace

void untangle(Component& component, bool keepRows, double effort) {
  const double nodes = component.size();
  const auto links = double(component.links.size());
  const double testsPerSweep = 2 * (nodes + links) * (nodes + 2 * links);
  const int sweeps = int(std::min({effort / testsPerSweep, mostMovesPerNode, 100 * nodes}));
  if (links == 0 || sweeps < fewestUsefulMovesPerNode) return;

  // A short run starts cool: it has no time to rebuild what heat would melt.
  const double hottest = std::min(3.0, sweeps / 200.0);
  Annealer annealer(component, keepRows);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const double progress = double(sweep) / sweeps;
    for (int node = 0; node < component.size(); ++node) {
      annealer.tryMove(node, hottest * std::pow(0.01, progress), 2.5 * std::pow(0.08, progress));
    }
  }
}

}  // namespace meniscus::map
