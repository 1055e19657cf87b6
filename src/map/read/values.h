// What the readers share. Everything here reports through InputError.
#pragma once

#include "meniscus/map.h"

namespace meniscus::map {

struct TankKey {
  const char* name;
  double Tank::*member;
};
constexpr std::array<TankKey, 3> tankKeys{
    {{"capacity", &Tank::capacity}, {"inflow", &Tank::inflow}, {"outflow", &Tank::outflow}}};

/// Reports a fault at a byte of the text, by its line.
[[noreturn]] void failAt(const std::string& source, std::string_view text, std::size_t offset,
                         std::string_view fault);

void checkUtf8(std::string_view text, const std::string& source);
void checkCount(const char* things, std::size_t count, std::size_t limit);
void checkGraphSize(std::size_t nodes, std::size_t edges);
void checkNode(const GraphNode& node);
/// Nodes may have any key, so one that looks like a slip for ours gets only a warning, once.
void warnOfMisspeltKey(Graph& graph, std::string_view key, const std::string& source);

std::string_view trimmed(std::string_view text);
double parseNumber(std::string_view key, std::string_view text);
/// Graphviz's "x,y", "x,y,z" or "x,y!".
std::array<double, 3> parsePosition(std::string_view text);

}  // namespace meniscus::map
