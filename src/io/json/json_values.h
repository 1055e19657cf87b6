// How every JSON file of ours spells its values.
#pragma once

#include <nlohmann/json.hpp>

#include "meniscus/world.h"

namespace meniscus {

using Json = nlohmann::ordered_json;

template <class Value>
Json orNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

inline Json secondsByName(const std::vector<StageTime>& stages) {
  Json json = Json::object();
  for (const StageTime& stage : stages) json[stage.name] = stage.seconds;
  return json;
}

/// Copying and printing a JSON tree recurse, so text from outside is measured before it is parsed.
inline void requireShallowJson(std::string_view text) {
  constexpr int deepest = 64;
  int depth = 0;
  bool isInText = false;
  for (std::size_t at = 0; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    isInText ^= text[at] == '"';
    if (!isInText) depth += int(text[at] == '[' || text[at] == '{') - int(text[at] == ']' || text[at] == '}');
    if (depth > deepest) throw InputError("it nests deeper than " + std::to_string(deepest) + " levels");
  }
}

inline std::string printed(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace meniscus
