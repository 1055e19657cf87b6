#include "io/report/report_file.h"

#include <cmath>

#include "io/scene/scene_settings.h"
#include "json_values.h"
#include "platform/files.h"
#include "platform/pending_file.h"

namespace meniscus {
namespace {

Json toJson(const Timings& seconds) {
  return {{"simulate", seconds.simulate},
          {"surface", orNull(seconds.surface)},
          {"render", orNull(seconds.render)},
          {"stages", secondsByName(seconds.stages)}};
}

Json toJson(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }

Json toJson(const std::optional<Vec3>& vector) { return vector ? toJson(*vector) : Json(); }

Json toJson(const BodyReading& body) {
  Json json{{"position", toJson(body.position)},
            {"rotation", toJson(body.rotation)},
            {"velocity", toJson(body.velocity)},
            {"force", toJson(body.force)}};
  if (body.angularVelocity)
    json.update({{"torque", toJson(body.torque)}, {"angular_velocity", toJson(body.angularVelocity)}});
  return json;
}

template <class Reading>
Json figureOf(const Reading& probe) {
  return probe.velocity ? toJson(probe.velocity) : orNull(probe.value);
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
  Json steps = Json::object();
  for (const ProbeReading& probe : frame.probes) {
    probes[probe.name] = figureOf(probe);
    for (const ProbeSample& sample : probe.steps)
      steps[probe.name].push_back(Json::array({sample.time, figureOf(sample)}));
  }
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
          {"whitewater", frame.whitewater ? toJson(*frame.whitewater) : Json()},
          {"probe_steps", steps}};
}

/// JSON has no NaN, and writes null for it.
double numberOf(const Json& json) { return json.is_null() ? std::nan("") : json.get<double>(); }

Vec3 vectorOf(const Json& json) { return {numberOf(json.at(0)), numberOf(json.at(1)), numberOf(json.at(2))}; }

template <class Read>
auto ifGiven(const Json& table, const char* key, const Read& read) {
  return table.contains(key) && !table[key].is_null() ? std::optional(read(table[key])) : std::nullopt;
}

ProbeSample sampleOf(double time, const Json& figure) {
  if (figure.is_null()) return {time};
  if (!figure.is_array()) return {time, numberOf(figure)};
  const Vec3 velocity = vectorOf(figure);
  return {time, std::sqrt(velocity.x * velocity.x + velocity.y * velocity.y + velocity.z * velocity.z),
          velocity};
}

Timings timingsOf(const Json& json) {
  Timings seconds{json.at("simulate"), ifGiven(json, "surface", numberOf), ifGiven(json, "render", numberOf)};
  for (const auto& stage : json.at("stages").items()) seconds.stages.push_back({stage.key(), stage.value()});
  return seconds;
}

WhitewaterCounts countsOf(const Json& json) {
  return {json.at("foam"), json.at("spray"), json.at("bubbles"), json.at("overflow")};
}

Measurements frameOf(const Json& json) {
  Measurements frame{.time = json.at("time"),
                     .particles = json.at("particles"),
                     .volume = ifGiven(json, "volume", numberOf),
                     .maxSpeed = numberOf(json.at("max_speed")),
                     .kineticEnergy = numberOf(json.at("kinetic_energy")),
                     .potentialEnergy = numberOf(json.at("potential_energy")),
                     .pressureResidual = ifGiven(json, "pressure_residual", numberOf),
                     .emitted = json.at("emitted"),
                     .drained = json.at("drained"),
                     .whitewater = ifGiven(json, "whitewater", countsOf)};
  for (const auto& probe : json.at("probes").items()) {
    const ProbeSample now = sampleOf(frame.time, probe.value());
    ProbeReading& reading = frame.probes.emplace_back(ProbeReading{probe.key(), now.value, now.velocity});
    if (!json.contains("probe_steps")) continue;
    for (const Json& step : json["probe_steps"].value(probe.key(), Json::array()))
      reading.steps.push_back(sampleOf(step.at(0), step.at(1)));
  }
  for (const auto& body : json.at("bodies").items()) {
    const Json& values = body.value();
    frame.bodies.push_back({body.key(), vectorOf(values.at("position")), vectorOf(values.at("rotation")),
                            vectorOf(values.at("velocity")), ifGiven(values, "force", vectorOf),
                            ifGiven(values, "torque", vectorOf),
                            ifGiven(values, "angular_velocity", vectorOf)});
  }
  return frame;
}

SplitCosts splitCostsOf(const Json& json) {
  return {json.at("waiting"), json.at("balance"),     json.at("worst_balance"), json.at("messages"),
          json.at("bytes"),   json.at("global_sums"), json.at("global_bytes")};
}

Json toJson(const SplitCosts& costs) {
  return {
      {"waiting", costs.waiting},         {"balance", costs.balance}, {"worst_balance", costs.worstBalance},
      {"messages", costs.messages},       {"bytes", costs.bytes},     {"global_sums", costs.globalSums},
      {"global_bytes", costs.globalBytes}};
}

Report reportOf(const Json& json) {
  Report report{
      .complete = json.at("complete"),
      .device = {json.at("device") == "vulkan" ? DeviceKind::vulkan : DeviceKind::cpu,
                 json.at("device_name")},
      .steps = json.at("steps"),
      .stateHash = ifGiven(json, "state_hash", [](const Json& hash) { return hash.get<std::string>(); }),
      .seconds = ifGiven(json, "seconds", timingsOf),
      .pathsCutShort =
          ifGiven(json, "paths_cut_short", [](const Json& paths) { return paths.get<std::uint64_t>(); })};
  for (const Json& frame : json.at("frames")) report.frames.push_back(frameOf(frame));
  report.warnings = json.value("warnings", report.warnings);
  report.ranks = json.value("ranks", 1);
  report.split = ifGiven(json, "split", splitCostsOf);
  return report;
}

Json toJson(const Report& report) {
  Json json = {{"format", 1},
               {"complete", report.complete},
               {"device", report.device.kind == DeviceKind::vulkan ? "vulkan" : "cpu"},
               {"device_name", report.device.name},
               {"steps", report.steps},
               {"state_hash", orNull(report.stateHash)},
               {"seconds", report.seconds ? toJson(*report.seconds) : Json()},
               {"paths_cut_short", orNull(report.pathsCutShort)},
               {"frames", Json::array()}};
  for (const Measurements& frame : report.frames) json["frames"].push_back(toJson(frame));
  return json;
}

/// Without the timings, so that equal runs have equal checksums.
std::string checksumOf(Json json) {
  json.erase("checksum");
  json.erase("seconds");
  json.erase("split");
  return digestOf(printed(json));
}

}  // namespace

std::string textOf(const Report& report) { return printed(toJson(report)); }

Report parseReport(const std::string& text) try {
  requireShallowJson(text);
  return reportOf(Json::parse(text));
} catch (const Json::exception& error) {
  throw InputError(std::string("not a report: ") + error.what());
}

void writeReport(const Report& report, const std::filesystem::path& file) {
  Json json = toJson(report);
  json["warnings"] = report.warnings;
  json["ranks"] = report.ranks;
  json["split"] = report.split ? toJson(*report.split) : Json();
  json["checksum"] = checksumOf(json);
  writeWholeFile(file, printed(json));
}

bool isUnchangedReport(const std::filesystem::path& file) try {
  const std::string text = readWholeFile(file);
  requireShallowJson(text);
  const Json json = Json::parse(text);
  const Report report = reportOf(json);
  if (json.contains("checksum")) return text == printed(json) && json["checksum"] == checksumOf(json);
  // A report of the first release has no checksum, and can show only that it has that layout to the byte.
  Json layout = toJson(report);
  for (Json& frame : layout["frames"]) frame.erase("probe_steps");
  return text == printed(layout);
} catch (const Json::exception&) {
  return false;
} catch (const InputError&) {
  return false;
}

Report readReport(const std::filesystem::path& file) {
  const std::string text = readWholeFile(file);
  try {
    return parseReport(text);
  } catch (const InputError& error) {
    throw InputError(file.string() + ": " + error.what());
  }
}

}  // namespace meniscus
