// The map's side of a conversation in JSON: messages in, state and geometry out.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/spelling.h"
#include "map/model.h"
#include "map/read/json_fault.h"
#include "meniscus/error.h"

namespace meniscus {
namespace {

using Json = nlohmann::json;
using map::misspeltKeyIn;
using map::syntaxFault;

constexpr std::size_t mostMessageBytes = 4096;
const Words types{"set_tilt", "tilt_by", "set_yaw", "step", "charge", "relayout", "state", "geometry"};

std::string lineOf(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json listOf(std::size_t count, const std::function<Json(std::size_t)>& item) {
  Json list = Json::array();
  for (std::size_t index = 0; index < count; ++index) list.push_back(item(index));
  return list;
}

Json pairOf(MapPoint point) { return {point.x, point.y}; }

Json pairsOf(std::span<const MapPoint> points) {
  return listOf(points.size(), [&](std::size_t index) { return pairOf(points[index]); });
}

/// The liquid's mean position along gravity, from the centroid. It grows as the liquid falls.
double fallMoment(const map::Model& model, const PipeNetwork& liquid) {
  const auto fallOf = [&](std::size_t node) { return glm::dot(model.positions[node], model.camera.down()); };
  double moment = 0;
  for (std::size_t node = 0; node < liquid.tankCount(); ++node)
    moment += liquid.tankLevel(node) * fallOf(node);
  for (std::size_t pipe = 0; pipe < liquid.pipeCount(); ++pipe) {
    const double from = fallOf(model.graph.edges[pipe].from);
    const double to = fallOf(model.graph.edges[pipe].to);
    for (int cell = 0; cell < liquid.cellsPerPipe(); ++cell) {
      moment += liquid.fill(pipe, cell) * std::lerp(from, to, (cell + 0.5) / liquid.cellsPerPipe());
    }
  }
  const double volume = liquid.totalVolume();
  return volume > 0 ? moment / volume : 0;
}

Json liquidState(const map::Model& model, const PipeNetwork& liquid) {
  double least = liquid.pipeCount() > 0 ? liquid.fill(0, 0) : 0;
  double most = least;
  for (std::size_t pipe = 0; pipe < liquid.pipeCount(); ++pipe) {
    for (int cell = 0; cell < liquid.cellsPerPipe(); ++cell) {
      least = std::min(least, liquid.fill(pipe, cell));
      most = std::max(most, liquid.fill(pipe, cell));
    }
  }
  const auto each = [&](std::size_t count, double (PipeNetwork::*reading)(std::size_t) const) {
    return listOf(count, [&](std::size_t index) { return (liquid.*reading)(index); });
  };
  return {{"total_volume", liquid.totalVolume()},
          {"min_fill", least},
          {"max_fill", most},
          {"fall_moment", fallMoment(model, liquid)},
          {"axial_gravity", each(liquid.pipeCount(), &PipeNetwork::axialGravity)},
          {"velocity", each(liquid.pipeCount(), &PipeNetwork::velocity)},
          {"tank_level", each(liquid.tankCount(), &PipeNetwork::tankLevel)},
          {"supplied", each(liquid.tankCount(), &PipeNetwork::supplied)},
          {"drained", each(liquid.tankCount(), &PipeNetwork::drained)}};
}

Json stateOf(const map::Model& model) {
  const Graph& graph = model.graph;
  Json state{{"format", 1}, {"time", model.time}, {"yaw", model.yaw}};
  state["nodes"] = listOf(graph.nodes.size(), [&](std::size_t index) -> Json {
    const GraphNode& node = graph.nodes[index];
    const glm::dvec3& at = model.positions[index];
    return {{"name", node.name},
            {"label", node.label},
            {"position", {at.x, at.y, at.z}},
            {"capacity", node.tank.capacity}};
  });
  state["pipes"] = listOf(graph.edges.size(), [&](std::size_t index) -> Json {
    return {{"from", graph.edges[index].from}, {"to", graph.edges[index].to}};
  });
  if (model.liquid) {
    state["tilt"] = model.tilt;
    state["gravity"] = model.liquid->gravityDirection();
    state["liquid"] = liquidState(model, *model.liquid);
  }
  return state;
}

Json geometryOf(const SystemMap& map) {
  Json geometry;
  geometry["pipes"] = listOf(map.graph().edges.size(), [&](std::size_t edge) -> Json {
    const PipeShape shape = map.pipeShape(edge);
    const Json bands = listOf(shape.bands.size(), [&](std::size_t band) -> Json {
      return {{"wall", pairsOf(shape.bands[band].wall)}, {"surface", pairsOf(shape.bands[band].surface)}};
    });
    return {{"axis", pairsOf(shape.axis)},
            {"half_width", shape.halfWidth},
            {"bore", pairsOf(shape.bore)},
            {"bands", bands}};
  });
  geometry["tanks"] = listOf(map.graph().nodes.size(), [&](std::size_t node) -> Json {
    const TankShape shape = map.tankShape(node);
    return {{"centre", pairOf(shape.centre)},
            {"radius", shape.radius},
            {"bore_radius", shape.boreRadius},
            {"liquid", pairsOf(shape.liquid)},
            {"surface", shape.surface ? pairsOf(*shape.surface) : Json()}};
  });
  return geometry;
}

const Json& field(const Json& message, const char* key, bool (Json::*fits)() const, const char* kind) {
  const auto found = message.find(key);
  if (found != message.end() && (*found.*fits)()) return *found;
  throw InputError(fmt::format("the message needs \"{}\", {}{}", key, kind, misspeltKeyIn(message, {key})));
}

Json parseMessage(std::string_view text) {
  if (text.size() > mostMessageBytes)
    throw InputError(fmt::format("a message may have {} bytes at most", mostMessageBytes));
  std::string fault = R"(a message is a JSON object, such as {"type": "step", "dt": 0.1})";
  std::string lastKey;
  try {
    Json message = Json::parse(text, [&](int, Json::parse_event_t event, const Json& value) {
      if (event == Json::parse_event_t::key) lastKey = value;
      return true;
    });
    if (message.is_object()) return message;
  } catch (const Json::exception& error) {
    fault = syntaxFault(error, lastKey) + "; " + fault;
  }
  throw InputError(fault);
}

}  // namespace

std::string SystemMap::state() const { return lineOf(stateOf(*model_)); }

std::string SystemMap::send(std::string_view message) {
  const Json fields = parseMessage(message);
  const auto number = [&](const char* key) -> double {
    return field(fields, key, &Json::is_number, "a number");
  };
  const auto word = [&](const char* key) -> std::string {
    return field(fields, key, &Json::is_string, "a string");
  };

  const std::string_view type = types[choiceOf("message", word("type"), types)];
  if (type == "set_tilt") {
    setTilt(number("degrees"));
  } else if (type == "tilt_by") {
    tiltBy(number("degrees"));
  } else if (type == "set_yaw") {
    setYaw(number("degrees"));
  } else if (type == "step") {
    step(number("dt"));
  } else if (type == "charge") {
    const std::uint64_t seed = field(fields, "seed", &Json::is_number_unsigned, "a whole number from 0");
    charge(seed, number("level"));
  } else if (type == "relayout") {
    relayout(mapLayoutNamed(word("layout")));
  }
  Json answer = stateOf(*model_);
  if (type == "geometry") answer["geometry"] = geometryOf(*this);
  return lineOf(answer);
}

}  // namespace meniscus
