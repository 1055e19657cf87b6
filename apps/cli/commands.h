// What each command does once its options are parsed. They report failure by throwing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "meniscus/cache.h"
#include "meniscus/error.h"
#include "meniscus/export.h"

namespace meniscus::cli {

struct SceneOptions {
  std::string fileOrName;
  std::vector<std::string> overrides;
  DeviceOptions device;
};

struct PreviewOptions {
  std::optional<std::string> frames;
  bool draft = false;
  bool sheet = false;
};

struct RunOptions {
  SceneOptions scene;
  std::string folder = "out";
  bool pictures = true;
  bool surface = true;
  bool cache = false;
  BakeOptions bake;
  PreviewOptions preview;
};

/// Of the commands that read a cache.
struct ReplayOptions {
  std::string folder;
  std::optional<std::string> output;
  PreviewOptions preview;
  SceneOptions looks;  ///< With no name, the scene is the cache's own.
  bool force = false;
};

struct SweepOptions {
  RunOptions run{.pictures = false};
  std::vector<std::string> variations;
};

/// A scene that loads can still be too large, and the world that refuses it knows no lines.
template <class Command>
void withOriginInErrors(const SceneOptions& scene, const Command& command) {
  try {
    command();
  } catch (const SceneError& error) {
    throw InputError(originOfKey(error.key(), scene.fileOrName, scene.overrides) + ": " + error.what());
  }
}

/// With a note if it takes long.
World setUpWorld(const Scene& scene, const DeviceOptions& device);

/// Both `run` and `simulate`.
Report runScene(const RunOptions& options);
/// With its summary, and what follows the simulation.
void runCommand(RunOptions options);
void renderCache(ReplayOptions options);
void exportCache(const ReplayOptions& options, const ExportOptions& wanted);
void sweepScene(const SweepOptions& options);
/// `picture` may be empty.
void checkScene(const SceneOptions& options, const std::string& picture, bool force);
void printDevices();

/// As `--device` spells it.
inline const char* nameOf(DeviceKind kind) {
  if (kind == DeviceKind::automatic) return "auto";
  return kind == DeviceKind::cpu ? "cpu" : "vulkan";
}

}  // namespace meniscus::cli
