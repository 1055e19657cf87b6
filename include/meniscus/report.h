// What a run measured, and report.json. docs/commands.md describes the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "meniscus/devices.h"
#include "meniscus/world.h"

namespace meniscus {

struct Report {
  bool complete = false;  ///< False after an interruption or a failure.
  DeviceInfo device;
  std::uint64_t steps = 0;
  std::optional<std::string> stateHash;
  std::optional<Timings> seconds;
  std::vector<Measurements> frames;
};

/// The file appears whole or not at all. Throws OutputError.
void writeReport(const Report& report, const std::filesystem::path& file);

}  // namespace meniscus
