// What a run measured, and report.json. docs/commands.md describes the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "meniscus/api.h"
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
  std::optional<std::uint64_t> pathsCutShort;  ///< By the budget of bounces, in all pictures.
  std::vector<std::string> warnings;
  int ranks = 1;
  std::optional<SplitCosts> split;
};

/// The file appears whole or not at all. Throws OutputError.
MENISCUS_API void writeReport(const Report& report, const std::filesystem::path& file);
/// Throws InputError.
MENISCUS_API Report readReport(const std::filesystem::path& file);
/// Whether it is as writeReport left it, by the checksum that it holds.
MENISCUS_API bool isUnchangedReport(const std::filesystem::path& file);

/// A number that was not measured is empty.
using TableCell = std::variant<std::optional<double>, std::string>;
using TableRow = std::vector<TableCell>;

/// As CSV. Text that a spreadsheet would take for a formula gets an apostrophe before it. Throws OutputError.
MENISCUS_API void writeTable(const std::vector<TableRow>& rows, const std::filesystem::path& file);

}  // namespace meniscus
