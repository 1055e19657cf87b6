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

inline std::string printed(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace meniscus
