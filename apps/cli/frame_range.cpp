#include "frame_range.h"

#include <fmt/core.h>

#include <charconv>
#include <vector>

#include "meniscus/error.h"

namespace meniscus::cli {
namespace {

std::vector<std::string> partsOf(const std::string& text) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == ':') {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  if (parts.size() == 1) parts.push_back(text);
  return parts;
}

}  // namespace

FrameRange parseRange(const std::string& text, int frames) {
  const std::vector<std::string> parts = partsOf(text);
  const auto numberOr = [&](std::size_t place, int otherwise) {
    const std::string part = place < parts.size() ? parts[place] : "";
    int number = otherwise;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    if (parts.size() <= 3 && (part.empty() || (error == std::errc() && end == part.data() + part.size())))
      return number;
    throw InputError(fmt::format("--frames {}: write A:B or A:B:STEP, as in 0:24:4", text));
  };
  const FrameRange range{numberOr(0, 0), numberOr(1, frames - 1), numberOr(2, 1)};
  if (range.first < 0 || range.first > range.last || range.last >= frames || range.step < 1)
    throw InputError(
        fmt::format("--frames {}: must rise within the frames that there are, 0:{}", text, frames - 1));
  return range;
}

bool runsToTheEnd(const std::string& text) { return partsOf(text)[1].empty(); }

}  // namespace meniscus::cli
