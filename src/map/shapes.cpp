#include "map/shapes.h"

#include <algorithm>
#include <numbers>

namespace meniscus::map {
namespace {

using std::numbers::pi;

constexpr double dyeHalfWidth = 0.043;  // layout units
constexpr double liquidWidening = 2.1;
/// A thinner film is not drawn.
constexpr double dryFill = 0.004;
/// A tank this near to empty or full is drawn so, since its surface would have no length.
constexpr double tankFillTolerance = 1e-4;

constexpr double stripeLength = 0.3;  // of the pipe
constexpr double stripesPerSecond = 0.5;

/// Pipes lie side by side within `span`, and get thinner when they must. Returns this one's offset.
double takeBerth(Tube& tube, const Berth& berth, double span) {
  const double pitch = std::min(2.3 * tube.halfWidth, span / berth.count);
  tube.halfWidth = std::min(tube.halfWidth, 0.47 * pitch);
  return pitch * (berth.index - 0.5 * (berth.count - 1));
}

/// Loops take the right and the left of the tank in turn, and nest on each side.
Tube loopTube(Tube tube, MapPoint tank, double tankRadius, MapPoint mapDown, const Berth& berth) {
  const int side = berth.index % 2;
  const double clockwise = side == 0 ? 1 : -1;
  const MapPoint inward = clockwise * turnedClockwise(mapDown);
  const double offset = takeBerth(tube, {berth.index / 2, (berth.count + 1 - side) / 2}, 0.6 * tankRadius);
  const double hiddenAngle = 0.95;  // radians of the circle, each way, that lie inside the tank
  tube.centre = tank - 1.05 * tankRadius * inward;
  tube.radius = 0.68 * tankRadius + offset;
  tube.startAngle = std::atan2(inward.y, inward.x) + clockwise * hiddenAngle;
  tube.sweep = clockwise * 2 * (pi - hiddenAngle);
  return tube;
}

/// The half-angle of the circular segment that covers that share of its circle.
double segmentHalfAngle(double share) {
  double low = 0, high = pi;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (low + high) / 2;
    (middle - std::sin(2 * middle) / 2 < pi * share ? low : high) = middle;
  }
  return low;
}

std::vector<PipeBand> dyeBands(const Tube& tube, double time) {
  const double tail = std::fmod(time * stripesPerSecond, 1);
  std::vector<PipeBand> bands;
  for (const double lap : {tail - 1, tail}) {
    const double start = std::max(lap, 0.0);
    const double end = std::min(lap + stripeLength, 1.0);
    if (end - start < 1e-3) continue;
    bands.push_back({tube.line(start, end, pipeBoreShare), tube.line(start, end, -pipeBoreShare)});
  }
  return bands;
}

}  // namespace

MapPoint Tube::tangent(double along) const {
  if (radius == 0) return 1 / axisLength() * (to - from);
  return std::copysign(1.0, sweep) * turnedClockwise(heading(startAngle + along * sweep));
}

double Tube::axisLength() const { return radius == 0 ? length(to - from) : radius * std::abs(sweep); }

MapPoint Tube::at(double along, double across) const {
  const MapPoint onAxis =
      radius == 0 ? from + along * (to - from) : centre + radius * heading(startAngle + along * sweep);
  return onAxis + across * halfWidth * downhill * turnedClockwise(tangent(along));
}

std::vector<MapPoint> Tube::line(double start, double end, double across) const {
  std::vector<MapPoint> points{at(start, across)};
  for (int station = int(start * stations + 1.001); radius > 0 && station < end * stations - 0.001;
       ++station) {
    points.push_back(at(double(station) / stations, across));
  }
  points.push_back(at(end, across));
  return points;
}

std::vector<MapPoint> Tube::strip(double across, double otherAcross) const {
  return polygonBetween(line(0, 1, across), line(0, 1, otherAcross));
}

std::optional<Tube> tubeOf(const Model& model, std::size_t edge) {
  const std::size_t from = model.graph.edges[edge].from;
  const std::size_t to = model.graph.edges[edge].to;
  const double fromRadius = model.scale * model.tankRadii[from];
  const double toRadius = model.scale * model.tankRadii[to];
  const int cells = model.settings.pipes.cellsPerPipe;
  Tube tube{.halfWidth = model.scale * dyeHalfWidth * (model.liquid ? liquidWidening : 1),
            .stations = 2 * cells * (1 + 16 / cells)};

  if (from == to) {
    const MapPoint mapDown = model.camera.project({0, -1, 0});
    tube = loopTube(tube, model.pixelOf(from), fromRadius, mapDown, model.berths[edge]);
  } else {
    const MapPoint apart = model.pixelOf(to) - model.pixelOf(from);
    const double offset = takeBerth(tube, model.berths[edge], 1.6 * std::min(fromRadius, toRadius));
    // The glass runs on until both its corners are inside the tank.
    const double corner = std::abs(offset) + tube.halfWidth;
    const double fromInset = std::sqrt(fromRadius * fromRadius - corner * corner);
    const double toInset = std::sqrt(toRadius * toRadius - corner * corner);
    if (length(apart) <= 1.001 * (fromInset + toInset)) return std::nullopt;
    const MapPoint along = 1 / length(apart) * apart;
    const MapPoint aside = (from < to ? offset : -offset) * turnedClockwise(along);
    tube.from = model.pixelOf(from) + fromInset * along + aside;
    tube.to = model.pixelOf(to) - toInset * along + aside;
  }
  tube.downhill = tube.tangent(0.5).x > -1e-9 ? 1 : -1;
  return tube;
}

std::vector<PipeBand> liquidBands(const Tube& tube, std::span<const double> fills) {
  const auto cells = double(fills.size());
  const auto wet = [&](std::size_t cell) { return cell < fills.size() && std::abs(fills[cell]) > dryFill; };
  const auto freeEdge = [&](double along, std::size_t cell) {
    return tube.at(along, pipeBoreShare * (1 - 2 * fills[cell]));
  };
  std::vector<PipeBand> bands;
  for (std::size_t cell = 0; cell < fills.size(); ++cell) {
    if (!wet(cell)) continue;
    const double start = double(cell) / cells;
    std::vector<MapPoint> surface{freeEdge(start, cell)};
    for (; wet(cell); ++cell) surface.push_back(freeEdge((double(cell) + 0.5) / cells, cell));
    const double end = double(cell) / cells;
    surface.push_back(freeEdge(end, cell - 1));
    bands.push_back({tube.line(start, end, pipeBoreShare), std::move(surface)});
  }
  return bands;
}

std::vector<PipeBand> bandsOf(const Model& model, std::size_t edge, const Tube& tube) {
  if (!model.liquid) return dyeBands(tube, model.time);
  std::vector<double> fills(model.liquid->cellsPerPipe());
  for (std::size_t cell = 0; cell < fills.size(); ++cell) fills[cell] = model.liquid->fill(edge, int(cell));
  return liquidBands(tube, fills);
}

TankShape tankShape(MapPoint centre, double radius, double fill) {
  TankShape shape{.centre = centre, .radius = radius, .boreRadius = tankBoreShare * radius};
  if (fill < tankFillTolerance) return shape;
  const bool full = fill > 1 - tankFillTolerance;
  const double halfAngle = full ? pi : segmentHalfAngle(fill);
  // Enough edges to stay within a tenth of a pixel of the circle.
  const int edges = 3 + int(2.2 * halfAngle * std::sqrt(radius));
  for (int corner = 0; corner < (full ? edges : edges + 1); ++corner) {
    shape.liquid.push_back(centre +
                           shape.boreRadius * heading(pi / 2 + halfAngle * (2.0 * corner / edges - 1)));
  }
  if (!full) shape.surface = {shape.liquid.back(), shape.liquid.front()};
  return shape;
}

TankShape tankShapeOf(const Model& model, std::size_t node) {
  const double fill =
      model.liquid ? model.liquid->tankLevel(node) / model.graph.nodes[node].tank.capacity : 0;
  return tankShape(model.pixelOf(node), model.scale * model.tankRadii[node], fill);
}

std::vector<MapPoint> polygonBetween(std::vector<MapPoint> out, const std::vector<MapPoint>& back) {
  out.insert(out.end(), back.rbegin(), back.rend());
  return out;
}

}  // namespace meniscus::map
