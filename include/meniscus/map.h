// The System Map: a graph drawn as glass tanks and pipes, with liquid or dye in them.
//
// Angles are in degrees. The map's frame has Y up; the picture's pixels run right and down from its
// top left corner. Wrong arguments throw InputError and change nothing.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "meniscus/api.h"
#include "meniscus/image.h"
#include "meniscus/pipes.h"

namespace meniscus {

namespace map {
struct Model;
}

struct GraphNode {
  std::string name;
  std::string label;                              ///< plain UTF-8; empty draws none
  std::optional<std::array<double, 3>> position;  ///< in any unit
  Tank tank;
};

struct GraphEdge {
  std::size_t from = 0;  ///< index of a node
  std::size_t to = 0;
  std::string label;
};

struct Graph {
  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;
  bool directed = true;
  std::vector<std::string> warnings;  ///< about what its file may not have meant
};

/// Reads Graphviz DOT or node-link JSON. An InputError names the file and the line.
MENISCUS_API Graph readGraph(const std::filesystem::path& file);
/// A small web service of eight pipes.
MENISCUS_API Graph demoGraph();

enum class MapLayout {
  automatic,  ///< `given` if every node has a position; else `layered` if small and directed; else `force`
  force,
  layered,  ///< edges run downhill, except those that close a cycle
  given,
};

/// From an enumerator's name, in any letter case.
MENISCUS_API MapLayout mapLayoutNamed(std::string_view name);

enum class MapFraming {
  steady,  ///< one scale for all views, so that the picture turns rigidly about the layout's centroid
  tight,   ///< each view fills the picture
};

struct MapSettings {
  int width = 1600;  ///< pixels
  int height = 1200;
  bool liquid = false;  ///< else dye, which ignores tilt
  MapLayout layout = MapLayout::automatic;
  MapFraming framing = MapFraming::steady;
  PipeSettings pipes;
};

/// In pixels.
struct MapPoint {
  double x = 0;
  double y = 0;
};

/// A run of wet cells, or a stripe of dye: the area between two lines that both run from → to.
struct PipeBand {
  std::vector<MapPoint> wall;
  std::vector<MapPoint> surface;
};

/// A pipe that is seen end-on, behind its tanks, has no points.
struct PipeShape {
  std::vector<MapPoint> axis;  ///< from → to
  double halfWidth = 0;        ///< pixels, to the outside of the glass
  std::vector<MapPoint> bore;  ///< a polygon
  std::vector<PipeBand> bands;
};

struct TankShape {
  MapPoint centre;
  double radius = 0;  ///< pixels, to the outside of the glass
  double boreRadius = 0;
  std::vector<MapPoint> liquid;                    ///< a polygon; none in an empty tank
  std::optional<std::array<MapPoint, 2>> surface;  ///< none in an empty or a full tank
};

/// Node `i` is tank `i`, and edge `i` is pipe `i`.
class MENISCUS_API SystemMap {
 public:
  explicit SystemMap(Graph graph, const MapSettings& settings = {});
  SystemMap(SystemMap&&) noexcept;
  SystemMap& operator=(SystemMap&&) noexcept;
  ~SystemMap();

  /// Rolls the picture clockwise. Like every change of view, it re-aims gravity at once.
  void setTilt(double degrees);
  void tiltBy(double degrees);
  /// Turns the map about its own Y axis.
  void setYaw(double degrees);
  void step(double seconds);
  /// See PipeNetwork::charge. Liquid starts with seed 1 and level 0.5.
  void charge(std::uint64_t seed, double level);
  /// Re-aims every pipe and keeps the liquid.
  void relayout(MapLayout layout);
  void resize(int width, int height);
  /// Switches between liquid and dye. Liquid comes back upright and newly charged.
  void showLiquid(bool shown);
  /// Obeys one JSON message, such as {"type": "step", "dt": 0.1}, and answers with a line of JSON.
  std::string send(std::string_view message);

  const Graph& graph() const;
  double tilt() const;
  double yaw() const;
  /// Null with dye.
  const PipeNetwork* liquid() const;
  PipeShape pipeShape(std::size_t edge) const;
  TankShape tankShape(std::size_t node) const;
  /// The front tank under a pixel.
  std::optional<std::size_t> nodeAt(MapPoint pixel) const;

  /// One line of JSON.
  std::string state() const;
  Image paint() const;
  std::string svg() const;
  /// These files appear whole or not at all. Throws OutputError.
  void writeState(const std::filesystem::path& file) const;
  void writeSvg(const std::filesystem::path& file) const;

 private:
  std::unique_ptr<map::Model> model_;
};

}  // namespace meniscus
