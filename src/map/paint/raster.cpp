#include <fmt/core.h>
#include <pango/pangocairo.h>

#include <cstring>
#include <numbers>

#include "map/paint/canvas.h"
#include "map/paint/typesetter.h"
#include "meniscus/error.h"

namespace meniscus::map {
namespace {

double channel(Ink ink, int shift) { return (ink.rgb >> shift & 0xff) / 255.0; }

/// Paints into an image's memory, in Cairo's own pixel format.
class CairoCanvas final : public Canvas {
 public:
  explicit CairoCanvas(Image& image) {
    cairo_surface_t* surface = cairo_image_surface_create_for_data(
        image.rgba.data(), CAIRO_FORMAT_RGB24, image.width, image.height, 4 * image.width);
    cairo_ = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_set_line_cap(cairo_, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo_, CAIRO_LINE_JOIN_ROUND);
  }
  CairoCanvas(const CairoCanvas&) = delete;
  CairoCanvas& operator=(const CairoCanvas&) = delete;
  ~CairoCanvas() override { cairo_destroy(cairo_); }

  void fill(std::span<const MapPoint> polygon, Ink ink) override { fillPath(polygon, ink); }
  void fill(std::span<const MapPoint> polygon, const Gradient& gradient) override {
    fillPath(polygon, gradient);
  }
  void disc(MapPoint centre, double radius, Ink ink) override { fillPath(Circle{centre, radius}, ink); }
  void disc(MapPoint centre, double radius, const Gradient& gradient) override {
    fillPath(Circle{centre, radius}, gradient);
  }
  void stroke(std::span<const MapPoint> line, double width, Ink ink) override {
    strokePath(line, width, ink);
  }
  void ring(MapPoint centre, double radius, double width, Ink ink) override {
    strokePath(Circle{centre, radius}, width, ink);
  }

  void write(std::span<const Text> lines) override {
    for (const Text& line : lines) {
      PangoLayoutLine* shaped = pango_layout_get_line_readonly(typesetter_.shape(line.utf8, line.size), 0);
      PangoRectangle extent;
      pango_layout_line_get_pixel_extents(shaped, nullptr, &extent);
      dip(line.ink);
      cairo_move_to(cairo_, std::round(line.baseline.x - extent.width / 2.0), std::round(line.baseline.y));
      pango_cairo_show_layout_line(cairo_, shaped);
      cairo_new_path(cairo_);
    }
  }

  void finish() {
    cairo_surface_flush(cairo_get_target(cairo_));
    if (cairo_status(cairo_) == CAIRO_STATUS_SUCCESS) return;
    throw Error(fmt::format("cannot paint the map: {}", cairo_status_to_string(cairo_status(cairo_))));
  }

 private:
  struct Circle {
    MapPoint centre;
    double radius;
  };

  void trace(std::span<const MapPoint> points) {
    for (const MapPoint point : points) cairo_line_to(cairo_, point.x, point.y);
  }
  void trace(const Circle& circle) {
    cairo_arc(cairo_, circle.centre.x, circle.centre.y, circle.radius, 0, 2 * std::numbers::pi);
    cairo_close_path(cairo_);
  }

  void dip(Ink ink) {
    cairo_set_source_rgba(cairo_, channel(ink, 16), channel(ink, 8), channel(ink, 0), ink.opacity);
  }
  void dip(const Gradient& gradient) {
    const auto [x, y] = gradient.from;
    cairo_pattern_t* pattern =
        gradient.radial ? cairo_pattern_create_radial(x, y, 0, x, y, length(gradient.to - gradient.from))
                        : cairo_pattern_create_linear(x, y, gradient.to.x, gradient.to.y);
    for (const auto& [offset, ink] : gradient.stops) {
      cairo_pattern_add_color_stop_rgba(pattern, offset, channel(ink, 16), channel(ink, 8), channel(ink, 0),
                                        ink.opacity);
    }
    cairo_set_source(cairo_, pattern);
    cairo_pattern_destroy(pattern);
  }

  void fillPath(const auto& path, const auto& source) {
    trace(path);
    dip(source);
    cairo_fill(cairo_);
  }
  void strokePath(const auto& path, double width, Ink ink) {
    trace(path);
    dip(ink);
    cairo_set_line_width(cairo_, width);
    cairo_stroke(cairo_);
  }

  cairo_t* cairo_;
  Typesetter typesetter_;
};

void convertToRgba(std::vector<std::uint8_t>& bytes) {
  for (std::uint8_t *pixel = bytes.data(), *end = pixel + bytes.size(); pixel != end; pixel += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, pixel, 4);
    const std::array<std::uint8_t, 4> rgba{std::uint8_t(word >> 16), std::uint8_t(word >> 8),
                                           std::uint8_t(word), 255};
    std::memcpy(pixel, rgba.data(), 4);
  }
}

}  // namespace

Image rasterOf(const Model& model) {
  Image image{model.settings.width, model.settings.height};
  image.rgba.resize(std::size_t{4} * image.width * image.height);
  CairoCanvas canvas(image);
  paintGlass(model, canvas);
  paintLabels(model, canvas);
  canvas.finish();
  convertToRgba(image.rgba);
  return image;
}

}  // namespace meniscus::map
