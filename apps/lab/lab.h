// The lab is a module that the program opens by name, so that the other commands need no window library.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "meniscus/devices.h"

namespace meniscus::lab {

struct Options {
  std::string file = "pool";  ///< A scene, a built-in scene's name or a graph.
  std::vector<std::string> overrides;
  DeviceOptions device;
  std::array<int, 2> size{960, 540};
  std::optional<int> frames;
  std::optional<int> benchSeconds;
  std::string screenshot;
  std::string state;
};

}  // namespace meniscus::lab

/// Returns when the window is closed, and throws as the library does.
extern "C" void meniscusRunLab(const meniscus::lab::Options& options);
