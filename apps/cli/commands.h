// What each command does once its options are parsed. They report failure by throwing.
#pragma once

#include <string>
#include <vector>

#include "meniscus/devices.h"

namespace meniscus::cli {

struct SceneOptions {
  std::string fileOrName;
  std::vector<std::string> overrides;
  DeviceOptions device;
};

struct RunOptions {
  SceneOptions scene;
  std::string folder = "out";
  bool pictures = true;
  bool surface = true;
};

/// Both `run` and `simulate`.
void runScene(const RunOptions& options);
void checkScene(const SceneOptions& options);
void printDevices();

/// As `--device` spells it.
inline const char* nameOf(DeviceKind kind) {
  if (kind == DeviceKind::automatic) return "auto";
  return kind == DeviceKind::cpu ? "cpu" : "vulkan";
}

}  // namespace meniscus::cli
