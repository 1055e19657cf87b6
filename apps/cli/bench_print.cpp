#include <fmt/core.h>

#include "bench.h"
#include "commands.h"
#include "json_values.h"

namespace meniscus::cli {
namespace {

Json toJson(const BenchRow& row) {
  return {{"name", row.name},
          {"particles", row.particles},
          {"seconds", row.seconds},
          {"steps", orNull(row.steps)},
          {"setup_seconds", orNull(row.setupSeconds)},
          {"seconds_per_simulated_second", orNull(row.secondsPerSimulatedSecond)},
          {"ns_per_particle_step", orNull(row.nanosecondsPerParticleStep)},
          {"pressure_iterations_per_step", orNull(row.pressureIterationsPerStep)},
          {"seconds_per_frame", orNull(row.secondsPerFrame)},
          {"seconds_per_frame_p95", orNull(row.slowSecondsPerFrame)},
          {"resident_bytes", orNull(row.residentBytes)},
          {"state_hash", row.stateHash},
          {"stages", secondsByName(row.stages)}};
}

std::string figure(const std::optional<double>& value, int decimals, double unit = 1) {
  return value ? fmt::format("{:.{}f}", *value / unit, decimals) : "-";
}

void printStages(const BenchRow& row) {
  fmt::print("\n{}, {} particles: {:.3f} s\n", row.name, row.particles, row.seconds);
  for (const auto& [name, seconds] : row.stages) {
    fmt::print("  {:<24} {:9.3f} s {:5.1f} %\n", name, seconds, 100 * seconds / row.seconds);
  }
}

}  // namespace

void printBenchTable(const BenchResults& results) {
  fmt::print("Meniscus {}, scene dam", MENISCUS_VERSION);
  for (const std::string& assignment : results.overrides) fmt::print(" --set {}", assignment);
  fmt::print("\nHost:   {} ({})\n", results.host.name, results.host.details);
  fmt::print("Device: {}, {} ({})\n\n", nameOf(results.device.kind), results.device.name,
             results.device.details);

  constexpr const char* columns = "{:<16} {:>9} {:>13} {:>16} {:>15} {:>8} {:>8} {:>8}  {}\n";
  fmt::print(columns, "work", "particles", "s/simulated s", "ns/particle-step", "iterations/step", "s/frame",
             "p95", "MiB", "state hash");
  for (const BenchRow& row : results.rows) {
    fmt::print(columns, row.name, row.particles, figure(row.secondsPerSimulatedSecond, 3),
               figure(row.nanosecondsPerParticleStep, 1), figure(row.pressureIterationsPerStep, 1),
               figure(row.secondsPerFrame, 4), figure(row.slowSecondsPerFrame, 4),
               figure(row.residentBytes, 1, 1 << 20), row.stateHash);
  }
  for (const BenchRow& row : results.rows) printStages(row);
}

void printBenchJson(const BenchResults& results) {
  Json json = {{"format", 1},
               {"version", MENISCUS_VERSION},
               {"hardware",
                {{"host", results.host.name},
                 {"host_details", results.host.details},
                 {"device", nameOf(results.device.kind)},
                 {"device_name", results.device.name},
                 {"device_details", results.device.details}}},
               {"overrides", results.overrides},
               {"rows", Json::array()}};
  for (const BenchRow& row : results.rows) json["rows"].push_back(toJson(row));
  fmt::print("{}", printed(json));
}

}  // namespace meniscus::cli
