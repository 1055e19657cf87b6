#pragma once

#include <string>
#include <string_view>

namespace meniscus::map {

/// Throws InputError for a short text that asks Graphviz for a vast amount of work. Leaves syntax to
/// Graphviz.
void checkDotSize(std::string_view text, const std::string& source);

}  // namespace meniscus::map
