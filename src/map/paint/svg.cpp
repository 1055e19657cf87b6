// Written here because Cairo's SVG surface turns text into outlines.
#include <fmt/format.h>
#include <glib.h>

#include "map/paint/canvas.h"
#include "map/paint/typesetter.h"

namespace meniscus::map {
namespace {

std::string escaped(const std::string& text) {
  const std::unique_ptr<char, decltype(&g_free)> markup(g_markup_escape_text(printable(text).c_str(), -1),
                                                        g_free);
  return markup.get();
}

std::string pointsOf(std::span<const MapPoint> points) {
  std::string text;
  for (const MapPoint point : points)
    fmt::format_to(std::back_inserter(text), "{:.2f},{:.2f} ", point.x, point.y);
  return fmt::format(R"(points="{}")", text);
}

std::string circleOf(MapPoint centre, double radius) {
  return fmt::format(R"(cx="{:.2f}" cy="{:.2f}" r="{:.2f}")", centre.x, centre.y, radius);
}

std::string fillOf(Ink ink) {
  return fmt::format(R"(fill="#{:06x}" fill-opacity="{}")", ink.rgb, ink.opacity);
}

std::string strokeOf(double width, Ink ink) {
  return fmt::format(R"(fill="none" stroke="#{:06x}" stroke-opacity="{}" stroke-width="{:.2f}")", ink.rgb,
                     ink.opacity, width);
}

class SvgCanvas final : public Canvas {
 public:
  void fill(std::span<const MapPoint> polygon, Ink ink) override {
    add("polygon", pointsOf(polygon), fillOf(ink));
  }
  void fill(std::span<const MapPoint> polygon, const Gradient& gradient) override {
    add("polygon", pointsOf(polygon), define(gradient));
  }
  void stroke(std::span<const MapPoint> line, double width, Ink ink) override {
    add("polyline", pointsOf(line), strokeOf(width, ink));
  }
  void disc(MapPoint centre, double radius, Ink ink) override {
    add("circle", circleOf(centre, radius), fillOf(ink));
  }
  void disc(MapPoint centre, double radius, const Gradient& gradient) override {
    add("circle", circleOf(centre, radius), define(gradient));
  }
  void ring(MapPoint centre, double radius, double width, Ink ink) override {
    add("circle", circleOf(centre, radius), strokeOf(width, ink));
  }

  void write(std::span<const Text> lines) override {
    body_ += "<text>";
    for (const Text& line : lines) {
      body_ += fmt::format(R"(<tspan x="{:.2f}" y="{:.2f}" font-size="{:.2f}" {}>{}</tspan>)",
                           line.baseline.x, line.baseline.y, line.size, fillOf(line.ink), escaped(line.utf8));
    }
    body_ += "</text>\n";
  }

  void describe(MapPoint centre, double radius, const std::string& text) override {
    body_ += fmt::format("<circle {} fill-opacity=\"0\"><title>{}</title></circle>\n",
                         circleOf(centre, radius), escaped(text));
  }

  const std::string& body() const { return body_; }

 private:
  void add(std::string_view tag, const std::string& shape, const std::string& paint) {
    body_ += fmt::format("<{} {} {}/>\n", tag, shape, paint);
  }

  /// Returns the attribute that fills a shape with it.
  std::string define(const Gradient& gradient) {
    const std::string_view tag = gradient.radial ? "radialGradient" : "linearGradient";
    const std::string extent =
        gradient.radial ? circleOf(gradient.from, length(gradient.to - gradient.from))
                        : fmt::format(R"(x1="{:.2f}" y1="{:.2f}" x2="{:.2f}" y2="{:.2f}")", gradient.from.x,
                                      gradient.from.y, gradient.to.x, gradient.to.y);
    body_ += fmt::format(R"(<{} id="shade{}" gradientUnits="userSpaceOnUse" {}>)", tag, ++gradients_, extent);
    for (const auto& [offset, ink] : gradient.stops) {
      body_ += fmt::format(R"(<stop offset="{}" stop-color="#{:06x}" stop-opacity="{}"/>)", offset, ink.rgb,
                           ink.opacity);
    }
    body_ += fmt::format("</{}>\n", tag);
    return fmt::format("fill=\"url(#shade{})\"", gradients_);
  }

  std::string body_;
  int gradients_ = 0;
};

}  // namespace

std::string svgOf(const Model& model) {
  SvgCanvas canvas;
  paintGlass(model, canvas);
  paintLabels(model, canvas);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}"
     font-family="{2}" text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">
{3}</svg>
)",
                     model.settings.width, model.settings.height, fontFamilies, canvas.body());
}

}  // namespace meniscus::map
