// Prints the System Map's figures as Markdown tables.
#include <fmt/core.h>
#include <tbb/info.h>

#include <algorithm>
#include <cmath>

#include "core/stopwatch.h"
#include "meniscus/map.h"
#include "pipes/random_network.h"
#include "pipes/step.h"

namespace meniscus {
namespace {

using pipes::Lane;

/// The median of several batches, with gravity re-aimed before every step.
double secondsPerStep(std::size_t pipeCount, Lane lane) {
  pipes::Random random(1);
  const std::vector<Tank> tanks(std::max<std::size_t>(7, pipeCount * 2 / 3));
  pipes::Network network(tanks, test::randomPipes(random, tanks.size(), pipeCount), {});
  network.charge(1, 0.5);

  const std::size_t steps = std::max<std::size_t>(4, 100'000 / pipeCount);
  double angle = 0;
  std::array<double, 31> batches{};
  for (double& seconds : batches) {
    const Stopwatch watch;
    for (std::size_t index = 0; index < steps; ++index) {
      angle += 0.02;
      network.aimGravity({std::sin(angle), -std::cos(angle), 0.3});
      pipes::step(network, 1.0 / 60, lane);
    }
    seconds = watch.seconds() / double(steps);
  }
  std::sort(batches.begin(), batches.end());
  return batches[batches.size() / 2];
}

void printSolverTable() {
  fmt::print("| Pipes | µs a step | ns a cell-step | Plain loop, ns | Ratio | {} threads, ns |\n",
             tbb::info::default_concurrency());
  fmt::print("|---|---|---|---|---|---|\n");
  for (const std::size_t count : {8, 300, 1000, 2700, 10'000, 100'000}) {
    const double toNanosPerCell = 1e9 / double(count * PipeSettings{}.cellsPerPipe);
    const double simd = secondsPerStep(count, Lane::simd);
    const double plain = secondsPerStep(count, Lane::plain);
    const double threaded = secondsPerStep(count, Lane::threaded);
    fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} | {:.1f}× | {:.2f} |\n", count, simd * 1e6,
               simd * toNanosPerCell, plain * toNanosPerCell, plain / simd, threaded * toNanosPerCell);
  }
}

/// A random tree, and half as many edges again between any two nodes.
Graph randomGraph(std::size_t nodeCount) {
  pipes::Random random(1);
  Graph graph;
  for (std::size_t node = 0; node < nodeCount; ++node) {
    const std::string name = fmt::format("service-{}", node);
    graph.nodes.push_back({name, name});
    if (node > 0) graph.edges.push_back({random.below(node), node});
  }
  for (const Pipe& pipe : test::randomPipes(random, nodeCount, nodeCount / 2))
    graph.edges.push_back({pipe.from, pipe.to});
  return graph;
}

void printMapRow(const char* name, const Graph& graph, const MapSettings& settings) {
  const Stopwatch watch;
  const SystemMap map(graph, settings);
  const double layout = watch.seconds();
  const Image image = map.paint();
  const double total = watch.seconds();
  fmt::print("| {} | {}×{} | {:.3f} | {:.3f} | {:.3f} |\n", name, image.width, image.height, layout,
             total - layout, total);
}

void printMapTable() {
  fmt::print("\n| Graph | Picture | Layout, s | Paint, s | Both, s |\n|---|---|---|---|---|\n");
  const Graph large = randomGraph(2000);
  printMapRow("2,000 nodes, force", large, {3200, 2400, true, MapLayout::force, MapFraming::tight});
  printMapRow("2,000 nodes, layered", large, {3200, 2400, true, MapLayout::layered, MapFraming::tight});
  printMapRow("75 nodes", randomGraph(75), {1280, 720, true});
  printMapRow("demo", demoGraph(), {1280, 720, true});
}

}  // namespace
}  // namespace meniscus

int main() {
  meniscus::printSolverTable();
  meniscus::printMapTable();
}
