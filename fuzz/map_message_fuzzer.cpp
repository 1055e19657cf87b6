// A graph in DOT or JSON, and after a zero byte, lines of messages to its map. With no graph, the map is the
// demo. A refused message changes nothing, and every number of an answer is finite.
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "map/read/readers.h"
#include "meniscus/error.h"

namespace meniscus {
namespace {

/// Larger layouts and longer steps are only slow.
constexpr std::size_t mostLaidOut = 7;
constexpr double longestStep = 1;

bool isSlow(const std::string& line) {
  const nlohmann::json message = nlohmann::json::parse(line, nullptr, false);
  return message.contains("dt") && message["dt"] > longestStep && message["dt"] <= 3600;
}

/// JSON spells what is not finite as null. Only a tank's surface may be that.
void requireFinite(const std::string& answer) {
  std::ignore = nlohmann::json::parse(answer, [key = nlohmann::json()](int, auto event, auto& value) mutable {
    if (event == nlohmann::json::parse_event_t::key) key = value;
    if (event == nlohmann::json::parse_event_t::value && value.is_null() && key != "surface") std::abort();
    return true;
  });
}

void converse(SystemMap map, std::istream& lines) {
  for (std::string line; std::getline(lines, line);) {
    if (isSlow(line)) continue;
    const std::string before = map.state();
    try {
      requireFinite(map.send(line));
    } catch (const InputError&) {
      if (map.state() != before) std::abort();
    }
  }
}

void tryInput(const std::string& bytes) {
  std::istringstream parts(bytes);
  std::string text;
  std::getline(parts, text, '\0');
  Graph graph;
  try {
    graph = text.empty() ? demoGraph() : map::parseGraph(text, "fuzz");
  } catch (const InputError&) {
    return;
  }
  if (parts.eof() || graph.nodes.size() > mostLaidOut || graph.edges.size() > 2 * mostLaidOut) return;
  converse(SystemMap(std::move(graph), {.liquid = true}), parts);
}

}  // namespace
}  // namespace meniscus

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  meniscus::tryInput({bytes, bytes + size});
  return 0;
}
