// Everything that a System Map remembers. Geometry, paint and the JSON state are functions of it.
#pragma once

#include "map/camera.h"
#include "meniscus/map.h"

namespace meniscus::map {

/// How far a self loop stands out from its tank's centre, in tank radii.
constexpr double loopReach = 2.1;

/// A pipe's place among those that join the same tanks.
struct Berth {
  int index = 0;
  int count = 1;
};

struct Model {
  Model(Graph shown, const MapSettings& chosen);

  void look(double newYaw, double newTilt);
  void relayout(MapLayout layout);
  void resize(int width, int height);
  void showLiquid(bool shown);

  MapPoint pixelOf(std::size_t node) const { return origin + scale * camera.project(positions[node]); }

  Graph graph;
  MapSettings settings;
  std::vector<Berth> berths;
  std::vector<double> tankRadii;  // layout units
  std::vector<double> reaches;    // the same, with self loops
  std::vector<glm::dvec3> positions;

  double yaw = 0;
  double tilt = 0;
  Camera camera;
  MapPoint origin;   // the pixel of the layout's centroid
  double scale = 1;  // pixels a layout unit

  double time = 0;
  std::optional<PipeNetwork> liquid;

 private:
  std::array<double, 3> directionOf(const GraphEdge& edge) const;
  void frame();
};

}  // namespace meniscus::map
