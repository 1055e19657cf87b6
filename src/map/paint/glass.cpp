// Glass and liquid, in layers from the back wall to the highlights. Light comes from the upper left.
//
// Pipes are shaded with flat strips, not gradients: strips follow a curve, and a gradient costs the
// whole bounding box of a slanting pipe.
#include <algorithm>
#include <numbers>
#include <numeric>

#include "map/paint/canvas.h"
#include "map/shapes.h"

namespace meniscus::map {
namespace {

using std::numbers::pi;

constexpr std::uint32_t smoke = 0x132436;
constexpr std::uint32_t glass = 0xb4dcf5;
constexpr std::uint32_t white = 0xffffff;
constexpr std::uint32_t shallow = 0x35c8f5;
constexpr std::uint32_t water = 0x149be6;
constexpr std::uint32_t deep = 0x0a55b8;
constexpr std::uint32_t waterLine = 0xd5f8ff;
constexpr std::uint32_t dye = 0xffae3c;
constexpr MapPoint towardsLight{-0.55, -0.83};

/// Under these sizes, in pixels, shading would not be seen.
constexpr double leastShadedHalfWidth = 2.5;
constexpr double leastShadedRadius = 6;
/// More pipes than this hide each other.
constexpr std::size_t mostShadedPipes = 2000;

std::vector<std::size_t> backToFront(const std::vector<double>& nearness) {
  std::vector<std::size_t> order(nearness.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return nearness[a] < nearness[b]; });
  return order;
}

void paintArrow(Canvas& canvas, const Tube& tube) {
  if (tube.axisLength() < 5 * tube.halfWidth) return;
  const double along = 0.5;
  const MapPoint tip = 0.55 * tube.halfWidth * tube.tangent(along);
  const std::array chevron{tube.at(along, -0.5), tube.at(along, 0) + tip, tube.at(along, 0.5)};
  canvas.stroke(chevron, std::max(1.0, 0.17 * tube.halfWidth), {white, 0.8});
}

/// A collar at each end tells a pipe that joins a tank from one that passes behind it.
void paintCollars(Canvas& canvas, const Tube& tube) {
  const double inset = tube.radius > 0 ? 0.045 : std::min(0.5, 0.42 * tube.halfWidth / tube.axisLength());
  for (const double along : {inset, 1 - inset}) {
    canvas.stroke(std::array{tube.at(along, -1), tube.at(along, 1)}, 0.42 * tube.halfWidth, {0x9dbdd4, 0.9});
  }
}

void paintPipe(Canvas& canvas, const Model& model, std::size_t edge, const Tube& tube) {
  const bool shaded = tube.halfWidth >= leastShadedHalfWidth && model.graph.edges.size() <= mostShadedPipes;
  canvas.fill(tube.strip(-1, 1), shaded ? Ink{smoke, 0.72} : Ink{glass, 0.16});
  const double hairline = std::max(0.9, 0.09 * tube.halfWidth);
  for (const PipeBand& band : bandsOf(model, edge, tube)) {
    canvas.fill(polygonBetween(band.wall, band.surface),
                Ink{model.liquid ? water : dye, shaded ? 0.95 : 0.7});
    if (shaded && model.liquid) canvas.stroke(band.surface, 1.2 * hairline, {waterLine, 0.9});
  }
  if (!shaded) return;

  canvas.fill(tube.strip(0.4, pipeBoreShare), Ink{0x03204f, 0.25});
  for (const double wall : {-1.0, 1.0}) {
    canvas.fill(tube.strip(wall * pipeBoreShare, wall), Ink{glass, 0.2});
    canvas.stroke(tube.line(0, 1, wall), hairline, {glass, 0.55});
  }
  const double lit = dot(tube.at(0.5, 1) - tube.at(0.5, 0), towardsLight) > 0 ? 1 : -1;
  canvas.fill(tube.strip(0.15 * lit, 0.66 * lit), Ink{white, 0.08});
  canvas.stroke(tube.line(0.12, 0.88, 0.48 * lit), 0.13 * tube.halfWidth, {white, 0.22});
  if (model.graph.directed) paintArrow(canvas, tube);
  paintCollars(canvas, tube);
}

/// A reflection that follows the rim, thickest at `angle` and pointed at both ends.
std::vector<MapPoint> crescent(const TankShape& tank, double angle, double spread, double outer,
                               double thickness) {
  constexpr int edges = 12;
  std::vector<MapPoint> outside, inside;
  for (int corner = 0; corner <= edges; ++corner) {
    const double place = 2.0 * corner / edges - 1;
    const MapPoint ray = tank.radius * heading(angle + spread * place);
    outside.push_back(tank.centre + outer * ray);
    if (std::abs(place) < 1) inside.push_back(tank.centre + (outer - thickness * (1 - place * place)) * ray);
  }
  return polygonBetween(outside, inside);
}

void paintTankLiquid(Canvas& canvas, const TankShape& tank) {
  if (tank.liquid.empty()) return;
  const double top = tank.surface ? tank.surface->front().y : tank.centre.y - tank.boreRadius;
  const double bottom = tank.centre.y + 1.3 * tank.boreRadius;
  canvas.fill(tank.liquid, Gradient{.from = {tank.centre.x, top},
                                    .to = {tank.centre.x, bottom},
                                    .stops = {{0, {shallow}}, {0.35, {water}}, {1, {deep}}}});
  if (tank.surface) canvas.stroke(*tank.surface, std::max(0.8, 0.045 * tank.radius), {waterLine});
}

void paintTank(Canvas& canvas, const TankShape& tank) {
  canvas.disc(tank.centre, tank.radius, Ink{smoke, 0.94});
  paintTankLiquid(canvas, tank);
  canvas.ring(tank.centre, tank.radius,
              std::clamp(0.2 * tank.radius, 0.1, std::max(1.0, 0.028 * tank.radius)), {glass, 0.8});
  if (tank.radius < leastShadedRadius) return;

  // Glass reflects most where it is seen at a grazing angle.
  canvas.disc(
      tank.centre, tank.radius,
      Gradient{
          .from = tank.centre,
          .to = tank.centre + MapPoint{tank.radius, 0},
          .radial = true,
          .stops = {{0.45, {glass, 0}}, {0.8, {glass, 0.08}}, {0.91, {glass, 0.2}}, {1, {glass, 0.42}}}});
  const double light = std::atan2(towardsLight.y, towardsLight.x);
  canvas.fill(crescent(tank, light, 0.95, 0.84, 0.3), Ink{white, 0.1});
  canvas.fill(crescent(tank, light, 0.55, 0.81, 0.12), Ink{white, 0.7});
  canvas.fill(crescent(tank, light + pi, 0.75, 0.84, 0.08), Ink{white, 0.25});
}

}  // namespace

void paintGlass(const Model& model, Canvas& canvas) {
  const double width = model.settings.width;
  const double height = model.settings.height;
  canvas.fill(std::array<MapPoint, 4>{{{0, 0}, {width, 0}, {width, height}, {0, height}}},
              Ink{backgroundColour});

  std::vector<double> tankNearness, pipeNearness;
  for (const glm::dvec3& position : model.positions) tankNearness.push_back(model.camera.nearness(position));
  for (const GraphEdge& edge : model.graph.edges) {
    pipeNearness.push_back(tankNearness[edge.from] + tankNearness[edge.to]);
  }
  // Tanks go over all pipes, even nearer ones: their levels are what the map is read for.
  for (const std::size_t edge : backToFront(pipeNearness)) {
    if (const auto tube = tubeOf(model, edge)) paintPipe(canvas, model, edge, *tube);
  }
  for (const std::size_t node : backToFront(tankNearness)) {
    const TankShape tank = tankShapeOf(model, node);
    paintTank(canvas, tank);
    const GraphNode& described = model.graph.nodes[node];
    canvas.describe(tank.centre, tank.radius, described.label.empty() ? described.name : described.label);
  }
}

}  // namespace meniscus::map
