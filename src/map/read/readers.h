// Graphs from text. `source` is the name by which error messages call the text.
#pragma once

#include "meniscus/map.h"

namespace meniscus::map {

constexpr std::size_t mostNodes = 20'000;
constexpr std::size_t mostEdges = 60'000;
constexpr std::size_t deepestNesting = 100;
constexpr std::size_t mostFileBytes = 32'000'000;

/// Tells DOT from JSON by the name or the first character.
Graph parseGraph(std::string_view text, const std::string& source);
Graph parseDot(std::string_view text, const std::string& source);
Graph parseNodeLink(std::string_view text, const std::string& source);

}  // namespace meniscus::map
