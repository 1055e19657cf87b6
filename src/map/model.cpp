#include "map/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "map/layout/layout.h"
#include "map/read/values.h"
#include "meniscus/error.h"
#include "pipes/checks.h"

namespace meniscus::map {
namespace {

constexpr double usualTankRadius = 0.33;
/// In shares of the picture's shorter side. The margin leaves room for labels.
constexpr double margin = 0.055;
constexpr double largestScale = 0.24;

void checkPictureSize(int width, int height) {
  pipes::checkRange("the picture's width", width, 64, 8192);
  pipes::checkRange("the picture's height", height, 64, 8192);
}

void checkGraph(const Graph& graph) {
  checkGraphSize(graph.nodes.size(), graph.edges.size());
  for (const GraphNode& node : graph.nodes) {
    try {
      checkNode(node);
    } catch (const InputError& error) {
      throw InputError(fmt::format("node \"{:.60}\": {}", node.name, error.what()));
    }
  }
  for (const GraphEdge& edge : graph.edges) {
    pipes::checkIndex("node", std::max(edge.from, edge.to), graph.nodes.size());
  }
}

std::vector<Berth> berthsOf(const Graph& graph) {
  std::map<std::pair<std::size_t, std::size_t>, int> counts;
  const auto countOf = [&](const GraphEdge& edge) -> int& { return counts[std::minmax(edge.from, edge.to)]; };
  std::vector<Berth> berths(graph.edges.size());
  for (std::size_t edge = 0; edge < berths.size(); ++edge) berths[edge].index = countOf(graph.edges[edge])++;
  for (std::size_t edge = 0; edge < berths.size(); ++edge) berths[edge].count = countOf(graph.edges[edge]);
  return berths;
}

}  // namespace

Model::Model(Graph shown, const MapSettings& chosen) : graph(std::move(shown)), settings(chosen) {
  checkPictureSize(settings.width, settings.height);
  pipes::checkSettings(settings.pipes);
  checkGraph(graph);

  berths = berthsOf(graph);
  for (const GraphNode& node : graph.nodes) {
    tankRadii.push_back(usualTankRadius *
                        std::clamp(std::sqrt(node.tank.capacity / Tank{}.capacity), 0.7, 1.4));
  }
  reaches = tankRadii;
  for (const GraphEdge& edge : graph.edges) {
    if (edge.from == edge.to) reaches[edge.from] = loopReach * tankRadii[edge.from];
  }
  relayout(settings.layout);
  showLiquid(settings.liquid);
}

void Model::look(double newYaw, double newTilt) {
  pipes::checkRange("yaw", newYaw, -1e9, 1e9);
  pipes::checkRange("tilt", newTilt, -1e9, 1e9);
  yaw = newYaw;
  tilt = liquid ? newTilt : 0;
  camera = Camera(yaw, tilt);
  if (liquid) liquid->aimGravity({camera.down().x, camera.down().y, camera.down().z});
  frame();
}

void Model::relayout(MapLayout layout) {
  positions = layOut(graph, layout);
  for (std::size_t edge = 0; liquid && edge < graph.edges.size(); ++edge) {
    liquid->aimPipe(edge, directionOf(graph.edges[edge]));
  }
  frame();
}

void Model::resize(int width, int height) {
  checkPictureSize(width, height);
  settings.width = width;
  settings.height = height;
  frame();
}

void Model::showLiquid(bool shown) {
  if (shown == liquid.has_value()) return;
  if (shown) {
    std::vector<Tank> tanks;
    std::vector<Pipe> pipeList;
    tanks.reserve(graph.nodes.size());
    pipeList.reserve(graph.edges.size());
    for (const GraphNode& node : graph.nodes) tanks.push_back(node.tank);
    for (const GraphEdge& edge : graph.edges) pipeList.push_back({edge.from, edge.to, directionOf(edge)});
    liquid.emplace(tanks, pipeList, settings.pipes).charge(1, 0.5);
  } else {
    liquid.reset();
  }
  look(yaw, 0);
}

std::array<double, 3> Model::directionOf(const GraphEdge& edge) const {
  // A self loop is a handle on the side of its tank, from the shoulder down to the hip.
  if (edge.from == edge.to) return {0, -1, 0};
  const glm::dvec3 along = positions[edge.to] - positions[edge.from];
  return {along.x, along.y, along.z};
}

void Model::frame() {
  MapPoint low, high;
  for (std::size_t node = 0; node < positions.size(); ++node) {
    const bool steady = settings.framing == MapFraming::steady;
    const MapPoint centre = steady ? MapPoint{} : camera.project(positions[node]);
    const double reach = reaches[node] + (steady ? glm::length(positions[node]) : 0);
    low = {std::min(low.x, centre.x - reach), std::min(low.y, centre.y - reach)};
    high = {std::max(high.x, centre.x + reach), std::max(high.y, centre.y + reach)};
  }
  const MapPoint picture{double(settings.width), double(settings.height)};
  const double shorter = std::min(picture.x, picture.y);
  const double margins = 2 * margin * shorter + 8;
  scale = std::min({largestScale * shorter, (picture.x - margins) / std::max(high.x - low.x, 1.0),
                    (picture.y - margins) / std::max(high.y - low.y, 1.0)});
  origin = 0.5 * (picture - scale * (low + high));
}

}  // namespace meniscus::map
