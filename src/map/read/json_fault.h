// How faults in JSON are worded, for graphs and for messages.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/spelling.h"

namespace meniscus::map {

/// JSON has no NaN or infinity, but programs write them; the last key says whose they were.
inline std::string syntaxFault(const nlohmann::json::exception& error, const std::string& lastKey) {
  const std::string_view what = error.what();
  const std::size_t start = std::min(what.find("syntax error"), what.find("number overflow"));
  return fmt::format("{:.200}{}", what.substr(start == std::string_view::npos ? 0 : start),
                     lastKey.empty() ? "" : fmt::format(", after the key \"{:.40}\"", lastKey));
}

/// For the end of a message about a missing key. Nothing if no other key is near it.
inline std::string misspeltKeyIn(const nlohmann::json& object, const Words& wanted) {
  for (const auto& entry : object.items()) {
    if (const std::string hint = hintAtSlip(entry.key(), wanted); !hint.empty())
      return fmt::format("; it has \"{}\"{}", entry.key(), hint);
  }
  return "";
}

}  // namespace meniscus::map
