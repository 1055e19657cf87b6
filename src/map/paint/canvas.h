// What the map is painted on. One painter serves pixels and SVG, so the two cannot drift apart.
#pragma once

#include <span>

#include "map/model.h"

namespace meniscus::map {

constexpr const char* fontFamilies = "DejaVu Sans, sans-serif";
constexpr std::uint32_t backgroundColour = 0x0b1420;

struct Ink {
  std::uint32_t rgb = 0;
  double opacity = 1;
};

struct Gradient {
  struct Stop {
    double offset;
    Ink ink;
  };

  MapPoint from;
  MapPoint to;
  bool radial = false;  // then it is centred on `from`, and ends on the circle through `to`
  std::vector<Stop> stops;
};

/// One line, centred on `baseline`.
struct Text {
  std::string utf8;
  MapPoint baseline;
  double size = 0;  // pixels to the em
  Ink ink;
};

class Canvas {
 public:
  virtual ~Canvas() = default;

  virtual void fill(std::span<const MapPoint> polygon, Ink ink) = 0;
  virtual void fill(std::span<const MapPoint> polygon, const Gradient& gradient) = 0;
  /// With round ends.
  virtual void stroke(std::span<const MapPoint> line, double width, Ink ink) = 0;
  virtual void disc(MapPoint centre, double radius, Ink ink) = 0;
  virtual void disc(MapPoint centre, double radius, const Gradient& gradient) = 0;
  virtual void ring(MapPoint centre, double radius, double width, Ink ink) = 0;
  virtual void write(std::span<const Text> lines) = 0;
  /// Gives a tank a tooltip, where the format has them.
  virtual void describe(MapPoint /*centre*/, double /*radius*/, const std::string& /*text*/) {}
};

/// Background, pipes and tanks.
void paintGlass(const Model& model, Canvas& canvas);
void paintLabels(const Model& model, Canvas& canvas);

Image rasterOf(const Model& model);
std::string svgOf(const Model& model);

}  // namespace meniscus::map
