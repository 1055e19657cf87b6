#include "map/read/values.h"

#include <fmt/core.h>
#include <glib.h>

#include <algorithm>
#include <charconv>

#include "core/spelling.h"
#include "map/read/readers.h"
#include "meniscus/error.h"
#include "pipes/checks.h"

namespace meniscus::map {

void failAt(const std::string& source, std::string_view text, std::size_t offset, std::string_view fault) {
  const auto line = 1 + std::ranges::count(text.substr(0, offset), '\n');
  throw InputError(fmt::format("{}, line {}: {}", source, line, fault));
}

void checkUtf8(std::string_view text, const std::string& source) {
  const char* end = nullptr;
  if (g_utf8_validate_len(text.data(), text.size(), &end)) return;
  failAt(source, text, end - text.data(), "this is not UTF-8 text; save the file as UTF-8");
}

void checkCount(const char* things, std::size_t count, std::size_t limit) {
  if (count <= limit) return;
  throw InputError(
      fmt::format("the graph has more than the limit of {} {}; map a part of it", limit, things));
}

void checkGraphSize(std::size_t nodes, std::size_t edges) {
  checkCount("nodes", nodes, mostNodes);
  checkCount("edges", edges, mostEdges);
}

void checkNode(const GraphNode& node) {
  pipes::checkTank(node.tank);
  if (!node.position) return;
  for (const double coordinate : *node.position) pipes::checkRange("a coordinate", coordinate, -1e15, 1e15);
}

void warnOfMisspeltKey(Graph& graph, std::string_view key, const std::string& source) {
  if (key == "xlabel") return;  // Graphviz's own.
  const std::string hint = hintAtSlip(key, {"label", "capacity", "inflow", "outflow"});
  if (hint.empty()) return;
  const std::string warning = fmt::format("{}: the nodes' key \"{}\" is ignored{}", source, key, hint);
  if (std::ranges::count(graph.warnings, warning) == 0) graph.warnings.push_back(warning);
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && g_ascii_isspace(text.front())) text.remove_prefix(1);
  while (!text.empty() && g_ascii_isspace(text.back())) text.remove_suffix(1);
  return text;
}

double parseNumber(std::string_view key, std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw InputError(fmt::format("{} is \"{:.40}\", but must be a number such as 12.5", key, text));
  }
  return number;
}

std::array<double, 3> parsePosition(std::string_view text) {
  const auto commas = std::ranges::count(text, ',');
  if (commas < 1 || commas > 2) {
    throw InputError(fmt::format(R"(pos is "{:.40}", but must be "x,y" or "x,y,z")", text));
  }
  text = trimmed(text);
  if (text.ends_with('!')) text.remove_suffix(1);
  std::array<double, 3> position{};
  for (int axis = 0; axis <= commas; ++axis) {
    const std::size_t comma = text.find(',');
    position[axis] = parseNumber("a coordinate of pos", text.substr(0, comma));
    text.remove_prefix(comma + 1);
  }
  return position;
}

}  // namespace meniscus::map
