#include <nlohmann/json.hpp>

#include "io/pending_file.h"
#include "meniscus/report.h"

namespace meniscus {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json orNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json toJson(const Timings& seconds) {
  Json stages = Json::object();
  for (const StageTime& stage : seconds.stages) stages[stage.name] = stage.seconds;
  return {{"simulate", seconds.simulate},
          {"surface", orNull(seconds.surface)},
          {"render", orNull(seconds.render)},
          {"stages", stages}};
}

Json toJson(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }

Json toJson(const BodyReading& body) {
  return {{"position", toJson(body.position)},
          {"rotation", toJson(body.rotation)},
          {"velocity", toJson(body.velocity)},
          {"force", body.force ? toJson(*body.force) : Json()}};
}

Json toJson(const WhitewaterCounts& counts) {
  return {{"foam", counts.foam},
          {"spray", counts.spray},
          {"bubbles", counts.bubbles},
          {"overflow", counts.overflow}};
}

Json toJson(const Measurements& frame) {
  Json bodies = Json::object();
  for (const BodyReading& body : frame.bodies) bodies[body.name] = toJson(body);
  Json probes = Json::object();
  for (const ProbeReading& probe : frame.probes) probes[probe.name] = orNull(probe.value);
  return {{"time", frame.time},
          {"particles", frame.particles},
          {"volume", orNull(frame.volume)},
          {"max_speed", frame.maxSpeed},
          {"kinetic_energy", frame.kineticEnergy},
          {"potential_energy", frame.potentialEnergy},
          {"pressure_residual", orNull(frame.pressureResidual)},
          {"emitted", frame.emitted},
          {"drained", frame.drained},
          {"probes", probes},
          {"bodies", bodies},
          {"whitewater", frame.whitewater ? toJson(*frame.whitewater) : Json()}};
}

}  // namespace

void writeReport(const Report& report, const std::filesystem::path& file) {
  Json json = {{"format", 1},
               {"complete", report.complete},
               {"device", report.device.kind == DeviceKind::vulkan ? "vulkan" : "cpu"},
               {"device_name", report.device.name},
               {"steps", report.steps},
               {"state_hash", orNull(report.stateHash)},
               {"seconds", report.seconds ? toJson(*report.seconds) : Json()},
               {"frames", Json::array()}};
  for (const Measurements& frame : report.frames) json["frames"].push_back(toJson(frame));
  writeWholeFile(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace meniscus
