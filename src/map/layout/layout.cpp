#include "map/layout/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <set>

#include "core/spelling.h"
#include "map/layout/component.h"
#include "meniscus/error.h"
#include "pipes/random.h"

namespace meniscus {
namespace map {
namespace {

/// Geometric tests for the whole graph: about half a second.
constexpr double untanglingEffort = 1.5e8;
/// Beyond this, long straight pipes between rows hide more than the rows explain.
constexpr std::size_t mostNodesInRows = 60;
constexpr double componentGap = 0.5;
constexpr double givenSpacing = 2;

using Positions = std::vector<glm::dvec3>;

/// A guess from the length of the first line. Measured text would tie the layout to the fonts.
double halfWidthOf(const GraphNode& node) {
  const std::string_view line = std::string_view(node.label).substr(0, node.label.find('\n'));
  const auto letters = std::ranges::count_if(line, [](char byte) { return (byte & 0xC0) != 0x80; });
  return std::clamp(0.04 * double(letters), 0.55, 1.15);
}

std::vector<Component> componentsOf(const Graph& graph) {
  std::vector<std::vector<std::size_t>> adjacent(graph.nodes.size());
  for (const GraphEdge& edge : graph.edges) {
    adjacent[edge.from].push_back(edge.to);
    adjacent[edge.to].push_back(edge.from);
  }
  std::vector<Component> components;
  std::vector<int> componentOf(graph.nodes.size(), -1);
  std::vector<int> numberOf(graph.nodes.size());
  for (std::size_t root = 0; root < graph.nodes.size(); ++root) {
    if (componentOf[root] >= 0) continue;
    Component& component = components.emplace_back();
    const auto reach = [&](std::size_t node) {
      if (componentOf[node] >= 0) return;
      componentOf[node] = int(components.size()) - 1;
      numberOf[node] = component.size();
      component.nodes.push_back(node);
      component.halfWidths.push_back(halfWidthOf(graph.nodes[node]));
    };
    reach(root);
    for (int next = 0; next < component.size(); ++next)
      std::ranges::for_each(adjacent[component.nodes[next]], reach);
    component.neighbours.resize(component.size());
    component.positions.resize(component.size());
  }

  std::set<std::pair<std::size_t, std::size_t>> linked;
  for (const GraphEdge& edge : graph.edges) {
    Component& component = components[componentOf[edge.from]];
    const Link link{numberOf[edge.from], numberOf[edge.to]};
    if (link.from == link.to) {
      component.halfWidths[link.from] = std::max(component.halfWidths[link.from], 0.65);
    } else if (linked.insert(std::minmax(edge.from, edge.to)).second) {
      component.links.push_back(link);
      component.neighbours[link.from].push_back(link.to);
      component.neighbours[link.to].push_back(link.from);
    }
  }
  return components;
}

/// Noise, smoothed along the links so that neighbours stay near each other, and scaled so that pipes
/// lean out of the plane by about 25°.
std::vector<double> depthsOf(const Component& component, pipes::Random& random) {
  std::vector<double> depths(component.size());
  if (component.links.empty()) return depths;
  for (double& depth : depths) depth = random.centred();
  for (int pass = 0; pass < std::min(20.0, std::sqrt(component.size()) - 2); ++pass) {
    for (int node = 0; node < component.size(); ++node) {
      double sum = 0;
      for (const int other : component.neighbours[node]) sum += depths[other];
      depths[node] += (sum / double(component.neighbours[node].size()) - depths[node]) / 3;
    }
  }
  double across = 0, deep = 1e-12;
  for (const Link& link : component.links) {
    across += glm::distance(component.positions[link.from], component.positions[link.to]);
    deep += std::abs(depths[link.from] - depths[link.to]);
  }
  const auto [nearest, furthest] = std::ranges::minmax(depths);
  const double scale =
      std::min(0.45 * across / deep, 1.3 * std::sqrt(component.size()) / (furthest - nearest));
  for (double& depth : depths) depth = (depth - (nearest + furthest) / 2) * scale;
  return depths;
}

struct Box {
  glm::dvec2 low{INFINITY};
  glm::dvec2 high{-INFINITY};
};

Box boxOf(const Component& component) {
  Box box;
  for (int node = 0; node < component.size(); ++node) {
    const glm::dvec2 half = glm::dvec2(component.halfWidths[node], 0.5) + componentGap / 2;
    box.low = glm::min(box.low, component.positions[node] - half);
    box.high = glm::max(box.high, component.positions[node] + half);
  }
  return box;
}

/// Stands the components on shelves, the tallest first.
void pack(std::vector<Component>& components) {
  std::vector<std::pair<Box, Component*>> boxes;
  double area = 0, widest = 0;
  for (Component& component : components) {
    const Box box = boxOf(component);
    boxes.emplace_back(box, &component);
    area += (box.high.x - box.low.x) * (box.high.y - box.low.y);
    widest = std::max(widest, box.high.x - box.low.x);
  }
  const auto height = [](const Box& box) { return box.high.y - box.low.y; };
  std::stable_sort(boxes.begin(), boxes.end(),
                   [&](const auto& a, const auto& b) { return height(a.first) > height(b.first); });

  const double shelfWidth = std::max(widest, 1.25 * std::sqrt(area * pictureAspect));
  glm::dvec2 corner(0);
  double nextShelf = 0;
  for (const auto& [box, component] : boxes) {
    const double width = box.high.x - box.low.x;
    if (corner.x + width > shelfWidth) corner = {0, nextShelf};
    for (glm::dvec2& position : component->positions) position += corner - glm::dvec2(box.low.x, box.high.y);
    corner.x += width;
    nextShelf = std::min(nextShelf, corner.y - height(box));
  }
}

Positions computedPositions(const Graph& graph, bool layered) {
  std::vector<Component> components = componentsOf(graph);
  for (Component& component : components) {
    (layered ? placeInRows : placeByStress)(component);
    untangle(component, layered, untanglingEffort * component.size() / double(graph.nodes.size()));
  }
  pack(components);

  Positions positions(graph.nodes.size());
  pipes::Random random(3);
  for (const Component& component : components) {
    const std::vector<double> depths = depthsOf(component, random);
    for (int node = 0; node < component.size(); ++node) {
      positions[component.nodes[node]] = glm::dvec3(component.positions[node], depths[node]);
    }
  }
  return positions;
}

/// Scaled so that the tanks with the closest neighbours, a tenth of all, still have room.
Positions givenPositions(const Graph& graph) {
  Positions positions;
  for (const GraphNode& node : graph.nodes) {
    if (!node.position) {
      throw InputError(
          fmt::format("node \"{:.60}\" has no position; give it one, or choose another layout", node.name));
    }
    positions.emplace_back((*node.position)[0], (*node.position)[1], (*node.position)[2]);
  }
  std::vector<double> gaps;
  for (std::size_t sample = 0; sample < positions.size(); sample += 1 + positions.size() / 500) {
    double gap = INFINITY;
    for (const glm::dvec3& other : positions) {
      const double distance = glm::distance(positions[sample], other);
      if (distance > 1e-15) gap = std::min(gap, distance);
    }
    if (std::isfinite(gap)) gaps.push_back(gap);
  }
  std::ranges::sort(gaps);
  const double scale = gaps.empty() ? 1 : givenSpacing / gaps[gaps.size() / 10];
  for (glm::dvec3& position : positions) position *= scale;
  return positions;
}

}  // namespace

std::vector<glm::dvec3> layOut(const Graph& graph, MapLayout layout) {
  if (layout == MapLayout::automatic) {
    layout = graph.directed && graph.nodes.size() <= mostNodesInRows ? MapLayout::layered : MapLayout::force;
    const auto placed = [](const GraphNode& node) { return node.position.has_value(); };
    if (std::ranges::all_of(graph.nodes, placed)) layout = MapLayout::given;
  }
  Positions positions = layout == MapLayout::given ? givenPositions(graph)
                                                   : computedPositions(graph, layout == MapLayout::layered);
  const glm::dvec3 sum = std::accumulate(positions.begin(), positions.end(), glm::dvec3(0));
  for (glm::dvec3& position : positions) position -= sum / double(positions.size());
  return positions;
}

}  // namespace map

MapLayout mapLayoutNamed(std::string_view name) {
  return MapLayout(choiceOf("layout", name, {"automatic", "force", "layered", "given"}));
}

}  // namespace meniscus
