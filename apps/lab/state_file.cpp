#include "state_file.h"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "panels.h"
#include "widgets.h"

namespace meniscus::lab {
namespace {

using nlohmann::json;

json listOf(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }
json listOf(ivec2 vector) { return {vector.x, vector.y}; }

json stateOf(const WaterStatus& water, dvec2 window) {
  if (!water.scene) return nullptr;
  json bodies = json::object();
  for (std::size_t index = 0; index < water.bodyPlaces.size(); ++index) {
    const BodyReading& body = water.measured.bodies[index];
    const std::optional<dvec2>& place = water.bodyPlaces[index];
    bodies[body.name] = {{"position", listOf(body.position)},
                         {"rotation", listOf(body.rotation)},
                         {"velocity", listOf(body.velocity)},
                         {"pixel", place ? listOf(*place * window) : json()}};
  }
  return {
      {"loads", water.loads},
      {"time", water.measured.time},
      {"substep", water.substep},
      {"substeps", water.substeps},
      {"speed", water.speed},
      {"particles", water.measured.particles},
      {"max_speed", water.measured.maxSpeed},
      {"emitted", water.measured.emitted},
      {"bodies", bodies},
      {"held", water.held},
      {"camera", {{"position", listOf(*water.camera.position)}, {"target", listOf(*water.camera.target)}}},
      {"picture", listOf(water.pictureSize)},
      {"traced", listOf(water.tracedSize)},
      {"history", water.history},
      {"cuts", water.cuts},
      {"draft", water.isDraft},
      {"refining", water.isRefining}};
}

json stateOf(const MapStatus& map, dvec2 window) {
  json pixels = json::array();
  for (const dvec2 place : map.places) pixels.push_back(listOf(place * window));
  return {{"tilt", map.tilt},          {"yaw", map.yaw},
          {"liquid", map.showsLiquid}, {"layout", layoutNames.at(int(map.layout))},
          {"charges", map.charges},    {"hovered", map.hovered ? json(map.hovered->name) : json()},
          {"levels", map.levels},      {"pixels", pixels}};
}

}  // namespace

void writeState(const Shown& shown, const std::filesystem::path& file) {
  const auto& [status, meters, notice, settings, desk, presses, isCurrent, isDirect] = shown;
  json controls = json::object();
  for (const auto& [label, place] : controlPlaces()) controls[label] = listOf(place);
  const json state{{"window", listOf(settings.window)},
                   {"tab", status.tab == Tab::water ? "water" : "map"},
                   {"presses", presses},
                   {"current", isCurrent},
                   {"direct", isDirect},
                   {"rendered", meters.rendered.total()},
                   {"interpolated", meters.interpolated.total()},
                   {"recorded", status.recordedFrames ? json(*status.recordedFrames) : json()},
                   {"paused", settings.isPaused},
                   {"inlet", settings.isInletOn},
                   {"inspecting", settings.inspects},
                   {"shading", shadingNames.at(int(settings.shading))},
                   {"overlay", overlayNames.at(int(settings.overlay))},
                   {"help", desk.showsHelp},
                   {"details", desk.showsDetails},
                   {"problem", status.problem},
                   {"notice", notice.text},
                   {"controls", controls},
                   {"water", stateOf(status.water, settings.window)},
                   {"map", stateOf(status.map, settings.window)}};

  // Renaming would replace a device or a link, and not write to it.
  std::error_code error;
  const std::filesystem::file_status there = std::filesystem::symlink_status(file, error);
  if (exists(there) && !is_regular_file(there))
    throw OutputError(fmt::format("cannot write {}: it is not an ordinary file", file.string()));
  const std::filesystem::path hidden = file.parent_path() / ("." + file.filename().string() + ".part");
  std::ofstream stream(hidden);
  stream << state.dump(-1, ' ', false, json::error_handler_t::replace) << std::endl;
  error.assign(stream ? 0 : errno, std::generic_category());
  if (!error) std::filesystem::rename(hidden, file, error);
  if (error) throw OutputError(fmt::format("cannot write {}: {}", file.string(), error.message()));
}

}  // namespace meniscus::lab
