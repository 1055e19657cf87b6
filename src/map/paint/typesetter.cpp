#include "map/paint/typesetter.h"

#include <pango/pangocairo.h>

#include "map/paint/canvas.h"

namespace meniscus::map {

std::string printable(const std::string& text) {
  const std::unique_ptr<char, decltype(&g_free)> valid(g_utf8_make_valid(text.data(), gssize(text.size())),
                                                       g_free);
  std::string result;
  for (const char* at = valid.get(); *at != 0; at = g_utf8_next_char(at)) {
    const gunichar character = g_utf8_get_char(at);
    if (character != '\n' && (g_unichar_iscntrl(character) || character == 0xFFFE || character == 0xFFFF)) {
      result += ' ';
    } else {
      result.append(at, g_utf8_next_char(at) - at);
    }
  }
  return result;
}

Typesetter::Typesetter() {
  PangoContext* context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  // Unhinted widths are those that an SVG viewer will arrive at; grey edges survive video coding.
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options(context, options);
  cairo_font_options_destroy(options);
  layout_ = pango_layout_new(context);
  g_object_unref(context);
  pango_layout_set_wrap(layout_, PANGO_WRAP_WORD_CHAR);
}

Typesetter::~Typesetter() { g_object_unref(layout_); }

PangoLayout* Typesetter::shape(const std::string& text, double size) {
  PangoFontDescription* font = pango_font_description_new();
  pango_font_description_set_family(font, fontFamilies);
  pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
  pango_layout_set_font_description(layout_, font);
  pango_font_description_free(font);
  pango_layout_set_width(layout_, -1);
  pango_layout_set_text(layout_, text.data(), int(text.size()));
  return layout_;
}

std::vector<Typesetter::Line> Typesetter::wrap(const std::string& paragraph, double size, double width) {
  pango_layout_set_width(shape(paragraph, size), pango_units_from_double(width));
  std::vector<Line> lines;
  for (int index = 0; index < pango_layout_get_line_count(layout_); ++index) {
    PangoLayoutLine* line = pango_layout_get_line_readonly(layout_, index);
    PangoRectangle extent;
    pango_layout_line_get_extents(line, nullptr, &extent);
    lines.push_back({paragraph.substr(line->start_index, line->length), pango_units_to_double(extent.width)});
  }
  return lines;
}

}  // namespace meniscus::map
