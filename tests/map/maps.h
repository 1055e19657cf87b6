// Maps that several tests use.
#pragma once

#include "map/read/readers.h"
#include "pipes/random_network.h"

namespace meniscus::test {

constexpr double frame = 1.0 / 60;

inline Graph graphOf(std::string_view text) { return map::parseGraph(text, "test"); }

/// Loops, parallel and opposed pipes, unequal tanks, a second component and a lone node.
inline Graph awkwardGraph() {
  return graphOf(R"(digraph {
    a -> a; a -> a; a -> a; a -> b; a -> b; b -> a; b -> c -> d -> b; a -> d; e -> f; f -> f
    c [capacity=5]; d [capacity=400]; "a lone node with a rather long name"
  })");
}

inline Graph randomGraph(pipes::Random& random) {
  Graph graph{.nodes = std::vector<GraphNode>(1 + random.below(10)), .directed = random.below(2) == 0};
  for (GraphNode& node : graph.nodes) {
    node.label = node.name = std::string(1 + random.below(40), 'W');
    node.tank.capacity = 1 + 300 * random.unit();
    node.position = randomDirection(random);
  }
  for (const Pipe& pipe : randomPipes(random, graph.nodes.size(), random.below(16))) {
    graph.edges.push_back({pipe.from, pipe.to});
  }
  return graph;
}

inline SystemMap liquidMap(Graph graph, double level, MapSettings settings = {}) {
  settings.liquid = true;
  SystemMap map(std::move(graph), settings);
  map.charge(7, level);
  return map;
}

/// Turns about both axes, and lets the liquid run.
inline void tumble(SystemMap& map, double degrees, double seconds) {
  map.tiltBy(degrees);
  map.setYaw(map.yaw() + 2.3 * degrees);
  map.step(seconds);
}

}  // namespace meniscus::test
