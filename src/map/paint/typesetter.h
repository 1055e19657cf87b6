// Shaping and line breaking in any script, through Pango.
#pragma once

#include <pango/pango.h>

#include <string>
#include <vector>

namespace meniscus::map {

/// Valid UTF-8 with no control character but the line feed, which both Pango and XML accept.
std::string printable(const std::string& text);

class Typesetter {
 public:
  struct Line {
    std::string utf8;
    double width = 0;  // pixels
  };

  Typesetter();
  Typesetter(const Typesetter&) = delete;
  Typesetter& operator=(const Typesetter&) = delete;
  ~Typesetter();

  /// Breaks a printable paragraph into lines of at most `width` pixels.
  std::vector<Line> wrap(const std::string& paragraph, double size, double width);
  /// Unbroken. Valid until the next call.
  PangoLayout* shape(const std::string& text, double size);

 private:
  PangoLayout* layout_;
};

}  // namespace meniscus::map
