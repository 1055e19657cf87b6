// Graphviz labels as plain lines of text.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace meniscus::map {

/// A row of a table becomes a line.
std::string textOfHtmlLabel(std::string_view html);

/// `names` says what an escape such as \N stands for. A field of a record becomes a line.
std::string textOfQuotedLabel(std::string_view label, const std::map<char, std::string>& names, bool record);

}  // namespace meniscus::map
