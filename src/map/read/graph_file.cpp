#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "map/read/readers.h"
#include "map/read/values.h"
#include "meniscus/error.h"

namespace meniscus {

Graph map::parseGraph(std::string_view text, const std::string& source) {
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());
  // Inside a quoted DOT string, a carriage return would become part of a name.
  std::string lines(text);
  if (lines.find('\n') == std::string::npos) std::replace(lines.begin(), lines.end(), '\r', '\n');
  std::erase(lines, '\r');

  const bool json =
      source.ends_with(".json") || trimmed(lines).starts_with('{') || trimmed(lines).starts_with('[');
  return json ? parseNodeLink(lines, source) : parseDot(lines, source);
}

Graph readGraph(const std::filesystem::path& file) {
  // Read in pieces, since a pipe has no size to ask for.
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> piece{};
  while (stream && text.size() <= map::mostFileBytes) {
    stream.read(piece.data(), piece.size());
    text.append(piece.data(), stream.gcount());
  }
  if (text.size() > map::mostFileBytes) {
    throw InputError(fmt::format("{}: the file is over the limit of {} MB; map a part of the graph",
                                 file.string(), map::mostFileBytes / 1'000'000));
  }
  if (!stream.eof()) {
    throw InputError(
        fmt::format("{}: cannot be read: {}", file.string(), std::generic_category().message(errno)));
  }
  return map::parseGraph(text, file.string());
}

}  // namespace meniscus
