#pragma once

#include <filesystem>

#include "controls.h"
#include "meters.h"

namespace meniscus::lab {

/// What the window has just shown.
struct Shown {
  const Status& status;
  const Meters& meters;
  const Notice& notice;
  const Settings& settings;
  const Desk& desk;
  std::uint64_t presses;  ///< Of keys and the left button, by which a script knows that its own have come.
  bool isCurrent;         ///< The picture answers all the input so far.
  bool isDirect;
};

/// As JSON, for scripts. The file is replaced whole. Throws OutputError.
void writeState(const Shown& shown, const std::filesystem::path& file);

}  // namespace meniscus::lab
