// The geometry of glass and liquid, in pixels. Painter, queries and tests all use these functions.
#pragma once

#include <span>

#include "map/model.h"

namespace meniscus::map {

/// Of a pipe's half-width, and of a tank's radius.
constexpr double pipeBoreShare = 0.78;
constexpr double tankBoreShare = 0.92;

/// A pipe's glass: straight, or an arc for a self loop.
///
/// A place in it is `along`, from 0 at `from` to 1 at `to`, and `across`, in half-widths from the axis,
/// positive towards the downhill wall.
struct Tube {
  MapPoint at(double along, double across) const;
  /// Follows the tube, with a point at every multiple of 1 / `stations` where it is curved.
  std::vector<MapPoint> line(double start, double end, double across) const;
  /// The polygon between two such lines over the whole length.
  std::vector<MapPoint> strip(double across, double otherAcross) const;
  /// A unit vector, from → to.
  MapPoint tangent(double along) const;
  double axisLength() const;

  double halfWidth = 0;
  double downhill = 1;  // +1 if the downhill wall is clockwise from the tangent, else -1
  int stations = 0;
  // Straight:
  MapPoint from;
  MapPoint to;
  // An arc, if it has a radius:
  MapPoint centre;
  double radius = 0;
  double startAngle = 0;
  double sweep = 0;
};

/// None for a pipe that is hidden behind its own tanks.
std::optional<Tube> tubeOf(const Model& model, std::size_t edge);

/// One band for each run of wet cells. A fill is not clamped, so one outside [0, 1] leaves the bore
/// and a broken solver shows.
std::vector<PipeBand> liquidBands(const Tube& tube, std::span<const double> fills);
std::vector<PipeBand> bandsOf(const Model& model, std::size_t edge, const Tube& tube);

/// The liquid is a circular segment that covers the share `fill` of the bore's area.
TankShape tankShape(MapPoint centre, double radius, double fill);
TankShape tankShapeOf(const Model& model, std::size_t node);

/// One line out and the other back.
std::vector<MapPoint> polygonBetween(std::vector<MapPoint> out, const std::vector<MapPoint>& back);

}  // namespace meniscus::map
