// The steps that lay out one connected part of a graph.
#pragma once

#include <glm/vec2.hpp>
#include <vector>

namespace meniscus::map {

constexpr double rowGap = 1.3;
constexpr double pictureAspect = 4.0 / 3;

struct Link {
  int from = 0;
  int to = 0;
};

/// Nodes are numbered from 0. Two of them share at most one link, and none links to itself.
struct Component {
  int size() const { return int(nodes.size()); }

  std::vector<std::size_t> nodes;  // their indices in the graph
  std::vector<Link> links;
  std::vector<std::vector<int>> neighbours;
  std::vector<double> halfWidths;  // of each tank with its label
  std::vector<glm::dvec2> positions;
};

/// Makes distances in the plane follow distances in the graph.
void placeByStress(Component& component);

/// Puts the nodes in rows, `rowGap` apart, from y = 0 downwards.
void placeInRows(Component& component);

/// Moves tanks off each other and off pipes, and removes crossings, as far as `effort` geometric tests
/// allow. With `keepRows`, nodes stay on rows and no link turns over.
void untangle(Component& component, bool keepRows, double effort);

}  // namespace meniscus::map
